/* Starts the watcher, the process that notes when the ranks of a host end or are suspended. Our
 * SPANK plugin usually starts the watcher. But under `mpi-profile run` across hosts, nothing of
 * ours runs on a host before its ranks do, so a rank has to start it. */
#pragma once

/* Starts this host's watcher, if `mpi-profile run` has asked for one through MPI_PROFILE_WATCHER
 * and none is running. The watcher stays only while it finds a file of a living rank, so the caller
 * must have made its file of statistics or the marker of arena_add_starting_marker(). The program
 * gets no child, signal or descriptor from this, and a failure is silent. */
void watcher_ensure_running(void);
