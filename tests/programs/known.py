"""The calls of known.c, through mpi4py."""

from array import array

import mpi4py

mpi4py.rc.initialize = False
from mpi4py import MPI  # noqa: E402

world = MPI.COMM_WORLD
numbers, received = array("i", [0] * 64), array("i", [0] * 64)
values, results = array("d", [0] * 64), array("d", [0] * 64)


def ints(count, buffer=numbers):
    return [buffer, count, MPI.INT]


def doubles(count, buffer=values):
    return [buffer, count, MPI.DOUBLE]


def point_to_point():
    for _ in range(5):
        world.Sendrecv(doubles(10), right, 0, doubles(10, results), left, 0)
    strided = MPI.INT.Create_vector(7, 1, 2).Commit()
    requests = [world.Irecv(ints(7, received), left, 0)]
    requests.append(world.Isend([numbers, 1, strided], right, 0))
    MPI.Request.Waitall(requests)
    MPI.Request.Waitall([])
    strided.Free()
    world.Send(ints(9), MPI.PROC_NULL, 0)
    requests = [world.Recv_init(ints(6, received), left, 1)]
    requests.append(world.Send_init(ints(6), right, 1))
    for _ in range(4):
        MPI.Prequest.Startall(requests)
        MPI.Request.Waitall(requests)
    for request in requests:
        request.Free()  # MPI_Request_free


def collectives():
    counts, own, offsets = [1, 2, 3], [rank + 1] * 3, [0, 8, 16]
    world.Bcast(ints(3), 1)
    world.Allreduce(MPI.IN_PLACE, doubles(4))
    world.Allgather(MPI.IN_PLACE, ints(2, received))
    world.Scatter(ints(5), ints(5, received), 2)
    world.Alltoallv(ints((counts, offsets)), ints((own, offsets), received))
    line = world.Create_cart([3], [False])  # MPI_Cart_create
    line.Neighbor_alltoall(doubles(2), doubles(2, results))
    world.Barrier()
    line.Free()  # MPI_Comm_free


def windows_and_files():
    win = MPI.Win.Allocate(256, 4, comm=world)  # MPI_Win_allocate
    win.Lock_all()  # MPI_Win_lock_all
    win.Put(ints(8), right, (0, 8, MPI.INT))
    request = win.Rget_accumulate(ints(2), ints(2, received), right, (16, 2, MPI.INT))
    request.Wait()
    win.Unlock_all()  # MPI_Win_unlock_all
    win.Free()  # MPI_Win_free
    file = MPI.File.Open(world, "known.data", MPI.MODE_CREATE | MPI.MODE_WRONLY)  # MPI_File_open
    file.Write_at_all(88 * rank, doubles(11))  # MPI_File_write_at_all
    file.Close()  # MPI_File_close


MPI.Init()
rank = world.Get_rank()
right, left = (rank + 1) % 3, (rank + 2) % 3
point_to_point()
collectives()
windows_and_files()
MPI.Finalize()
