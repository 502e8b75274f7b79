"""Makes barriers through a function of its own: 1 from one line, 2 from another, 3 in a thread."""

import threading

from mpi4py import MPI


def größe():
    MPI.COMM_WORLD.Barrier()


def thrice():
    list(map(lambda _: größe(), range(3)))


größe()  # once
for _ in range(2):
    größe()  # twice
thread = threading.Thread(target=thrice)
thread.start()
thread.join()
