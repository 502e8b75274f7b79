/* Starts the watcher, the process that notes when the ranks of a host end or are suspended. The
 * Slurm plugin usually starts it. But under `mpi-profile run` across hosts, nothing of ours runs on
 * a host before its ranks do, so a rank has to. */
#pragma once

/* Starts this host's watcher, if `mpi-profile run` has asked for one and none is running. The
 * watcher stays only while it finds a file of a living rank, so the caller must have made its
 * starting marker or its rank file. The program gets no child, signal or descriptor from this, and
 * a failure is silent. */
void watcher_ensure_running(void);
