! Adds up 42 over the ranks, with so little of MPI that a serial stub will do.
program serial
  implicit none
  include 'mpif.h'
  integer :: total, e

  call MPI_Init(e)
  call MPI_Allreduce(42, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, e)
  print *, total
  call MPI_Finalize(e)
end program
