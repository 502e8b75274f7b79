! In each of 50 parallel loops, four threads share 10,000 sends.
program openmp
  use mpi
  implicit none
  integer :: provided, round, i, e

  call MPI_Init_thread(MPI_THREAD_MULTIPLE, provided, e)
  do round = 1, 50
    !$omp parallel do num_threads(4) private(e)
    do i = 1, 10000
      call MPI_Send(i, 1, MPI_INTEGER, MPI_PROC_NULL, 0, MPI_COMM_WORLD, e)
    end do
  end do
  call MPI_Finalize(e)
  if (provided /= MPI_THREAD_MULTIPLE) stop 1
end program
