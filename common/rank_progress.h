/* The part of a rank file (rank_file.h) that serves to notice a stall. A rank is "quiet" while it
 * shows no sign of progress, and a run has stalled while all its ranks are quiet. The watcher, a
 * process outside the ranks, looks for those signs: see reporter/pipeline/node/progress.h. */
#pragma once

#include <stdint.h>

/* The period for which the rank has been quiet, on its own clock. It is all zero if the rank has
 * made progress since the watcher's last look but one. */
struct rank_quiet_period {
	uint64_t from_ticks, to_ticks;
	/* The watcher looks again before this time. If it has not, the period may have ended. */
	uint64_t expiry_ticks;
};

/* What can be done about a stall. Each is done once for a run. */
enum stall_action {
	STALL_TELL_JOB = 1 << 0,  /* print a notice on the job's standard error */
	STALL_TELL_SITE = 1 << 1, /* call the config's StallProgram */
	STALL_CANCEL = 1 << 2,	  /* end the run */
};

/* What has been done about a stall of the run. Rank 0's file has this for the whole run. */
struct rank_stall_outcome {
	uint32_t actions;    /* bits of enum stall_action */
	uint32_t stalled_ms; /* how long the run had been stalled at the last of them */
	uint64_t at_ticks;   /* when that was */
};

struct rank_progress {
	/* The rank writes these, from the job options `stall` and `cancel`. Both may be 0. */
	uint32_t stall_ms, cancels;
	/* Only the watcher and the process that it starts for a stall write the rest. */
	struct rank_quiet_period quiet;
	struct rank_stall_outcome outcome;
};
