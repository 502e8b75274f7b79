"""As callers.c, but the library is called from Python."""
import ctypes
import time

from mpi4py import MPI

solver = ctypes.CDLL("./libsolver.so")


def step(late_s):
    time.sleep(0 if MPI.COMM_WORLD.rank else late_s)
    solver.solver_step()


for _ in range(10):
    step(0.02)  # the short wait
    step(0.06)  # the long wait
