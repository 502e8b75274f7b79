/* Implements the watcher, a process that runs as the job's user beside the ranks. It sleeps until
 * inotify says that a rank file was closed, which happens when the rank ends, in whatever way. It
 * then records the time in the file (liveness.h). */
#pragma once

/* Watches DIRECTORY, whose ranks are all on this node. It also records suspensions (suspension.h),
 * and packs the runs that have ended (pack.h). If several steps have a watcher for one directory,
 * one works and the others wait for its lock.
 *
 * CONTROL_FD is a socket to the process that started us. When that shuts the socket down, this
 * updates all files once more, writes one byte to the socket, and exits. */
_Noreturn void watch_spool(const char *directory, int control_fd);

/* Watches this host's ranks in a DIRECTORY that hosts share, as under `mpi-profile run`, and writes
 * a regular sign of life into their files. LOCK_FD holds the flock that keeps ranks from starting
 * further watchers. Returns when no rank is left, or when the directory is gone or cannot be
 * written. */
void watch_host(const char *directory, int lock_fd);
