! The calls of known.c, through mpif.h, or with -DUSE_MPI or -DUSE_MPI_F08 through a module.
#ifdef USE_MPI_F08
#define HANDLE(kind) type(kind)
#else
#define HANDLE(kind) integer
#endif

module known
  use, intrinsic :: iso_c_binding
#if defined(USE_MPI_F08)
  use mpi_f08
#elif defined(USE_MPI)
  use mpi
#endif
  implicit none
#if !defined(USE_MPI_F08) && !defined(USE_MPI)
  include 'mpif.h'
#endif
  integer :: rank, right, left, e
  integer :: numbers(64) = 0, received(64) = 0
  double precision :: values(64) = 0, results(64) = 0

contains

  subroutine point_to_point
    HANDLE(MPI_Request) :: requests(2)
    HANDLE(MPI_Datatype) :: strided
    integer :: i

    do i = 1, 5
      call MPI_Sendrecv(values, 10, MPI_DOUBLE_PRECISION, right, 0, results, 10, &
                        MPI_DOUBLE_PRECISION, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, e)
    end do
    call MPI_Type_vector(7, 1, 2, MPI_INTEGER, strided, e)
    call MPI_Type_commit(strided, e)
    call MPI_Irecv(received, 7, MPI_INTEGER, left, 0, MPI_COMM_WORLD, requests(1), e)
    call MPI_Isend(numbers, 1, strided, right, 0, MPI_COMM_WORLD, requests(2), e)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, e)
    call MPI_Waitall(0, requests, MPI_STATUSES_IGNORE, e)
    call MPI_Type_free(strided, e)
    call MPI_Send(numbers, 9, MPI_INTEGER, MPI_PROC_NULL, 0, MPI_COMM_WORLD, e)
    call MPI_Recv_init(received, 6, MPI_INTEGER, left, 1, MPI_COMM_WORLD, requests(1), e)
    call MPI_Send_init(numbers, 6, MPI_INTEGER, right, 1, MPI_COMM_WORLD, requests(2), e)
    do i = 1, 4
      call MPI_Startall(2, requests, e)
      call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, e)
    end do
    do i = 1, 2
      call MPI_Request_free(requests(i), e)
    end do
  end subroutine

  subroutine collectives
    integer, parameter :: counts(3) = [1, 2, 3], offsets(3) = [0, 8, 16]
    integer :: own(3)
    HANDLE(MPI_Comm) :: line

    own = rank + 1
    call MPI_Bcast(numbers, 3, MPI_INTEGER, 1, MPI_COMM_WORLD, e)
    call MPI_Allreduce(MPI_IN_PLACE, values, 4, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, e)
    call MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, received, 2, MPI_INTEGER, &
                       MPI_COMM_WORLD, e)
    call MPI_Scatter(numbers, 5, MPI_INTEGER, received, 5, MPI_INTEGER, 2, MPI_COMM_WORLD, e)
    call MPI_Alltoallv(numbers, counts, offsets, MPI_INTEGER, received, own, offsets, &
                       MPI_INTEGER, MPI_COMM_WORLD, e)
    call MPI_Cart_create(MPI_COMM_WORLD, 1, [3], [.false.], .false., line, e)
    call MPI_Neighbor_alltoall(values, 2, MPI_DOUBLE_PRECISION, results, 2, &
                               MPI_DOUBLE_PRECISION, line, e)
    call MPI_Barrier(MPI_COMM_WORLD, e)
    call MPI_Comm_free(line, e)
  end subroutine

  subroutine windows_and_files
    integer, parameter :: a = MPI_ADDRESS_KIND
    HANDLE(MPI_Request) :: request
    HANDLE(MPI_File) :: file
    HANDLE(MPI_Win) :: win
#ifdef USE_MPI_F08
    type(c_ptr) :: base
#else
    integer(a) :: base
#endif

    call MPI_Win_allocate(256_a, 4, MPI_INFO_NULL, MPI_COMM_WORLD, base, win, e)
    call MPI_Win_lock_all(0, win, e)
    call MPI_Put(numbers, 8, MPI_INTEGER, right, 0_a, 8, MPI_INTEGER, win, e)
    call MPI_Rget_accumulate(numbers, 2, MPI_INTEGER, received, 2, MPI_INTEGER, right, 16_a, 2, &
                             MPI_INTEGER, MPI_SUM, win, request, e)
    call MPI_Wait(request, MPI_STATUS_IGNORE, e)
    call MPI_Win_unlock_all(win, e)
    call MPI_Win_free(win, e)
    call MPI_File_open(MPI_COMM_WORLD, 'known.data', MPI_MODE_CREATE + MPI_MODE_WRONLY, &
                       MPI_INFO_NULL, file, e)
    call MPI_File_write_at_all(file, 88_MPI_OFFSET_KIND * rank, values, 11, &
                               MPI_DOUBLE_PRECISION, MPI_STATUS_IGNORE, e)
    call MPI_File_close(file, e)
  end subroutine
end module

program main
  use known

  call MPI_Init(e)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, e)
  right = mod(rank + 1, 3)
  left = mod(rank + 2, 3)
  call point_to_point
  call collectives
  call windows_and_files
  call MPI_Finalize(e)
  if (e /= MPI_SUCCESS) stop 1
end program
