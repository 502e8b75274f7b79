/* Starts and stops the watcher of a directory of rank files, the files in which ranks keep their
 * statistics. Our SPANK plugin has a watcher for each profiled step, and `mpi-profile run` has one
 * while its command runs.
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
	const struct cgroup_exits *exits; /* cgroups to move to; NULL to stay in the caller's */
	/* Under Slurm, the job's id and then the plugin's arguments, ending with NULL. Else NULL.
	 */
	char *const *job_words;
	struct detached process; /* set by watcher_start() */
};

/* Starts the watcher as a daemon. Every signal is blocked in it, because the signals that end the
 * job must not end the watcher first. A failure is silent, and sets WATCHER->process.fd to -1;
 * watcher_stop() may be called all the same. */
void watcher_start(struct watcher *watcher);

/* Has the watcher record the end of the remaining ranks, and exit. Call this when the ranks have
 * ended. It waits up to 2 seconds, and kills a watcher that still runs. If the watcher had failed
 * to start or has died, this starts a new watcher to record the ends, and stops that one in the
 * same way. */
void watcher_stop(struct watcher *watcher);
