! The Fortran half of mixed.cpp.
subroutine fortran_step() bind(c)
  use mpi_f08
  implicit none
  interface
    subroutine cxx_step() bind(c)
    end subroutine
  end interface
  integer :: number

  number = 0
  call MPI_Bcast(number, 1, MPI_INTEGER, 0, MPI_COMM_WORLD)
  call cxx_step
  number = 1
end subroutine
