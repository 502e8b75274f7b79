/* Tells whether one rank has made progress between two looks at it. The rank does nothing for this:
 * the signs are in its rank file and in /proc. docs/user/stalls.md lists them. In doubt, the answer
 * is that the rank has made progress, since the opposite may get its run cancelled. */
#pragma once

#include "reporter/pipeline/node/indirect_work.h"
#include "reporter/pipeline/node/living_ranks.h"

enum progress_verdict {
	VERDICT_PROGRESS,
	VERDICT_QUIET,	 /* there has been no sign of progress since the last look */
	VERDICT_UNKNOWN, /* there was no earlier look to compare with */
	VERDICT_ENDED,	 /* the rank's process is gone */
};

/* Looks at RANK, compares that with its member `signs`, which may be NULL, and replaces that
 * member. It also brings the checksum in the rank's `head` up to date. Without SURVEY, it leaves
 * out the costly signs, and the next look cannot find the rank quiet. */
enum progress_verdict progress_signs_look(struct living_rank *rank, struct node_survey *survey);
