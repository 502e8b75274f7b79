"""Writes a file in parallel with h5py.

Rank 0 is late for each flush, and three times as late at the second line.
"""
import time

import h5py
from mpi4py import MPI


def be_late(seconds):
    time.sleep(0 if MPI.COMM_WORLD.rank else seconds)


def store(file):
    be_late(0.02)
    file.flush()  # the quick one
    be_late(0.06)
    file.flush()  # the slow one


with h5py.File("stored.h5", "w", driver="mpio", comm=MPI.COMM_WORLD) as output:
    for _ in range(10):
        store(output)
