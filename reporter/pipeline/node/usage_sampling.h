/* Writes into the files of living ranks what only a process outside them can know of their usage
 * (common/rank_usage.h): the kernel's counters as of shortly before a rank is killed, and samples
 * of what a blocked rank is waiting for. */
#pragma once

#include "reporter/pipeline/node/living_ranks.h"

/* Looks at the next MAX_RANKS of the LIVING ranks, which take turns. Call it at each poll, unless
 * the job is suspended. */
void usage_sampling_poll(struct living_ranks *living, unsigned max_ranks);
