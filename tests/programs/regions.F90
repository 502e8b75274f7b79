! Has three barriers in the region "halo", and one in "io". One name ends as in C, and the other not.
program regions
  implicit none
  include 'mpif.h'
  integer :: i, error

  call MPI_Init(error)
  do i = 1, 3
    call MPI_Pcontrol(1, 'halo' // char(0))
    call MPI_Barrier(MPI_COMM_WORLD, error)
    call MPI_Pcontrol(-1, 'halo' // char(0))
  end do
  call MPI_Pcontrol(1, 'io  ')
  call MPI_Barrier(MPI_COMM_WORLD, error)
  call MPI_Pcontrol(-1, 'io')
  call MPI_Barrier(MPI_COMM_WORLD, error)
  call MPI_Finalize(error)
end program
