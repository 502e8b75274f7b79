/* Sets of MPI ranks, or of other numbers. A set is a GArray of struct range, in ascending order and
 * without overlaps, so that "0-3,8" has two elements. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include "reporter/util/arrays.h"

/* The ranks from FIRST to LAST, both included. */
struct range {
	uint32_t first, last;
};

/* Returns an empty set, which the caller releases with g_array_unref(). */
#define ranges_new() array_new(struct range)
/* Returns a pointer to the range at INDEX. */
#define ranges_at(ranges, index) (&g_array_index(ranges, struct range, index))

/* Adds the ranks from FIRST to LAST, extending the last range if they adjoin it. FIRST must be
 * greater than every rank in the set. */
static inline void ranges_append(GArray *ranges, uint32_t first, uint32_t last)
{
	if (ranges->len && ranges_at(ranges, ranges->len - 1)->last + 1 == first)
		ranges_at(ranges, ranges->len - 1)->last = last;
	else
		g_array_append_vals(ranges, &(struct range){first, last}, 1);
}

/* Returns the number of ranks in the set, not the number of ranges. */
static inline uint32_t ranges_count(const GArray *ranges)
{
	uint32_t count = 0;

	for (unsigned i = 0; i < ranges->len; i++)
		count += ranges_at(ranges, i)->last - ranges_at(ranges, i)->first + 1;
	return count;
}

/* For bsearch(), returns -1, 0 or 1 as *RANK lies below, within or above *RANGE. */
static inline int ranges_compare_rank(const void *rank, const void *range)
{
	return (*(const uint32_t *)rank > ((const struct range *)range)->last) -
	       (*(const uint32_t *)rank < ((const struct range *)range)->first);
}

/* Returns whether RANK is in the set, by binary search. */
static inline bool ranges_contain(const GArray *ranges, uint32_t rank)
{
	return ranges->len &&
	       bsearch(&rank, ranges->data, ranges->len, sizeof(struct range), ranges_compare_rank);
}

/* For sorting, returns -1, 0 or 1 as the range A starts before, with or after the range B. */
static inline int ranges_compare_starts(const void *a, const void *b)
{
	return ORDER(((const struct range *)a)->first, ((const struct range *)b)->first);
}

/* Makes a set of RANGES, which may be in any order and may overlap. */
static inline void ranges_tidy(GArray *ranges)
{
	unsigned kept = 0;

	g_array_sort(ranges, ranges_compare_starts);
	for (unsigned i = 0; i < ranges->len; i++) {
		struct range *last = kept ? ranges_at(ranges, kept - 1) : NULL;

		if (last && ranges_at(ranges, i)->first <= (uint64_t)last->last + 1)
			last->last = MAX(last->last, ranges_at(ranges, i)->last);
		else
			*ranges_at(ranges, kept++) = *ranges_at(ranges, i);
	}
	g_array_set_size(ranges, kept);
}
