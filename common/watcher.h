/* Starts and stops the watcher of a directory of rank files, the files in which ranks keep their
 * statistics. The plugin does so around each profiled step, and `mpi-profile run` around its
 * command.
 *
 * A rank that is killed cannot record when it ended. The watcher, `mpi-profile watch`, is a process
 * of the job's user that notices the end of each rank and writes the time into the rank's file. */
#pragma once

#include "common/detach.h"

/* The caller fills in all but the last member, and keeps what they point to until the watcher has
 * been stopped. */
struct watcher {
	const char *reporter;		  /* the path of mpi-profile */
	char *const *environment;	  /* for the watcher's process */
	const char *directory;		  /* of the rank files */
	uid_t uid;			  /* the user that the watcher becomes */
	gid_t gid;			  /* that user's group */
	const struct cgroup_exits *exits; /* NULL to stay in the caller's cgroups */
	struct detached process;	  /* set by watcher_start() */
};

/* Starts the watcher as a daemon with every signal blocked. On failure, WATCHER->process.fd is -1,
 * and watcher_stop() tries once more. */
void watcher_start(struct watcher *watcher);

/* Has the watcher record the end of the remaining ranks, and exit. Call it when the ranks have
 * ended. It returns when that is done or after a few seconds, and kills a watcher that still runs.
 */
void watcher_stop(struct watcher *watcher);
