/* Under `mpi-profile run` across hosts, nothing of ours is on a host before its ranks are. */
#pragma once

/* Starts this host's watcher, if `run` wants one and none is running. It stays only while it finds
 * a file of a living rank, so that must be there. The program gets no child, signal or descriptor
 * from it. */
void watcher_ensure_running(void);
