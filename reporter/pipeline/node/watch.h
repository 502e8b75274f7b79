/* Implements the watcher, a process that runs as the job's user beside the ranks. Each rank keeps
 * its statistics in a rank file, but a rank that is killed cannot record when it ended. The watcher
 * sleeps until inotify says that a rank file was closed, which happens when the rank ends, in
 * whatever way. The watcher then records the time in the file (liveness.h). */
#pragma once

#include "reporter/pipeline/node/progress.h"

/* Watches the rank files in DIRECTORY, whose ranks are all on this node, as in the spool, the
 * node-local directory of a Slurm job's rank files. It also records when the job is suspended
 * (suspension.h) and what the ranks use (usage_sampling.h), looks for stalls as PROGRESS says, and
 * compresses the files of the runs (MPI_COMM_WORLDs) that have ended (pack.h). If several steps
 * have a watcher for one directory, one watcher works and the others wait for its lock.
 *
 * CONTROL_FD is a socket to the process that started us. When that process shuts the socket down,
 * the watcher updates all files once more, writes one byte to the socket, and exits. If the update
 * takes over two seconds, the watcher dies of SIGALRM instead, so that the step can end. */
_Noreturn void watch_spool(const char *directory, struct progress_watch progress, int control_fd);

/* Watches this host's ranks in a DIRECTORY that hosts share, as under `mpi-profile run`, and
 * regularly writes the time and their usage into their files, in case the watcher is killed
 * together with them. It looks for stalls too, but neither records suspensions nor compresses
 * files. LOCK_FD holds the flock that keeps ranks from starting further watchers. Returns when no
 * rank is left, or when the directory is gone or cannot be written. */
void watch_host(const char *directory, int lock_fd);
