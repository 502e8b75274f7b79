/* The functions and source lines in which samples found a run, not counting what they call. */
#pragma once

#include "reporter/model/stacks.h"

struct hot_spot {
	const char *inside; /* an MPI function, or NULL */
	/* The caller is the function, or NULL for all of a module that has no symbol. A function
	 * has no file, and neither has an offset. */
	struct location location;
	double seconds;
	uint32_t ranks; /* that had any */
	struct extremes of_rank;
};

#define hot_spots_new() g_array_new(false, false, sizeof(struct hot_spot))
#define hot_spots_at(spots, index) (&g_array_index(spots, struct hot_spot, index))

/* Works both lists out from the leaves, if STACKS still has them. */
void hot_spots_find(struct stacks *stacks, const struct frames *frames);

/* MORE is of other ranks. SUM ends up by falling time. */
void hot_spots_add(GArray *sum, const GArray *more);

int hot_spots_by_falling_time(const void *a, const void *b);

/* The name of a function without what compilers add for their copies and OpenMP's regions. */
const char *hot_spots_plain_name(const char *symbol);

/* The least that one of the sampled ranks has spent there. */
static inline double hot_spot_least_s(const struct hot_spot *spot, const struct stacks *stacks)
{
	return spot->ranks < stacks->ranks ? 0 : spot->of_rank.min;
}
