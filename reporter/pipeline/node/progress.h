/* The watcher's part in noticing a stall. It looks at the ranks of each run (MPI_COMM_WORLD) on its
 * node, and while none of them shows progress (progress_signs.h), writes into their rank files for
 * how long they have been quiet (common/rank_progress.h). As long as one rank goes on showing
 * progress, it looks at no other.
 *
 * Only all nodes together can tell whether a run has stalled. Every node is then quiet, so it is
 * enough that one of them asks the others: the one that has rank 0. When its ranks have been quiet
 * for the time that the job or the config has set, it starts `mpi-profile stall` for that. */
#pragma once

#include "reporter/pipeline/node/living_ranks.h"

/* A run that may stall is looked at this many times within its stall time. */
#define LOOKS_PER_STALL_TIME 10

struct progress_watch {
	/* The caller sets these two, and zeroes the rest. */
	double site_stall_s;	/* the config's StallTime if it has a StallProgram, and else 0 */
	char *const *job_words; /* the job's id and the plugin's arguments; empty outside Slurm */

	uint64_t last_look_ns;
	GPid checker; /* the running `mpi-profile stall`, or 0 */
};

/* Returns the time that the job option `stall` has set in a rank's PROGRESS, or infinity. */
double progress_job_stall_s(const struct rank_progress *progress);

/* Looks at the LIVING ranks if that is due, and makes sure that they are polled often enough. Call
 * it at each poll. While the job IS_SUSPENDED, no rank is quiet. */
void progress_poll(struct progress_watch *watch, struct living_ranks *living, bool is_suspended);
