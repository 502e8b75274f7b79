! As callers.c, but the program calls MPI from a subroutine of its own.
program callers
  use mpi
  implicit none
  interface
    subroutine usleep(microseconds) bind(c)
      integer, value :: microseconds
    end subroutine
  end interface
  integer :: rank, error, i

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  do i = 1, 10
    call step(20) ! the short wait
    call step(60) ! the long wait
  end do
  call MPI_Finalize(error)
contains
  subroutine step(late_ms)
    integer :: late_ms, value

    if (rank == 0) call usleep(1000 * late_ms)
    value = late_ms
    call MPI_Bcast(value, 1, MPI_INTEGER, 0, MPI_COMM_WORLD, error)
  end subroutine
end program
