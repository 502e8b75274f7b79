/* A hot spot is a function or a source line in which the job option `sample`, which samples call
 * stacks, has found the program running. A hot spot's time is CPU time, and is exclusive: the time
 * in the functions called from there is left out. */
#pragma once

#include "reporter/model/stacks.h"

struct hot_spot {
	const char *inside; /* the MPI function during which the code ran, or NULL outside MPI */
	/* Its `caller` is the hot function, or NULL for all the code of a module that has no
	 * symbol. The location has a file and a line only if the hot spot is a line, and never has
	 * an offset. */
	struct location location;
	double seconds;		 /* summed over ranks */
	uint32_t ranks;		 /* how many ranks had any time here */
	struct extremes of_rank; /* of those ranks' seconds */
};

/* These macros make an empty array of hot spots, and give a pointer to one of its elements. */
#define hot_spots_new() array_new(struct hot_spot)
#define hot_spots_at(spots, index) (&g_array_index(spots, struct hot_spot, index))

/* Works out the hot functions and the hot lines of STACKS anew from its leaves, which hold each
 * rank's time at each address. Call this function after the addresses in FRAMES have been looked
 * up. If the leaves have been dropped, the hot spots stay as they are. */
void hot_spots_find(struct stacks *stacks, const struct frames *frames);

/* Adds the hot spots MORE, which are of other ranks, to SUM, and sorts SUM by descending time. */
void hot_spots_add(GArray *sum, const GArray *more);

/* Compares two struct hot_spot, so that the one with more time sorts first. */
int hot_spots_by_descending_time(const void *a, const void *b);

/* Returns SYMBOL without the suffix that compilers add to clones of a function and to its OpenMP
 * regions, such as ".constprop.0". The result is from g_intern_string() or is SYMBOL itself, and so
 * is not to be freed. A NULL SYMBOL gives NULL. */
const char *hot_spots_plain_name(const char *symbol);

/* Returns the minimum over all sampled ranks of the time at SPOT. That is 0 if some rank was never
 * there. */
static inline double hot_spot_min_s(const struct hot_spot *spot, const struct stacks *stacks)
{
	return spot->ranks < stacks->ranks ? 0 : spot->of_rank.min;
}
