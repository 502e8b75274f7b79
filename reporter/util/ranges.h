/* Sets of ranks, as a GArray of ranges in rising order. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

struct range {
	uint32_t first, last;
};

#define ranges_new() g_array_new(false, false, sizeof(struct range))
#define ranges_at(ranges, index) (&g_array_index(ranges, struct range, index))

/* FIRST lies above all that RANGES holds. */
static inline void ranges_append(GArray *ranges, uint32_t first, uint32_t last)
{
	if (ranges->len && ranges_at(ranges, ranges->len - 1)->last + 1 == first)
		ranges_at(ranges, ranges->len - 1)->last = last;
	else
		g_array_append_vals(ranges, &(struct range){first, last}, 1);
}

static inline uint32_t ranges_count(const GArray *ranges)
{
	uint32_t count = 0;

	for (unsigned i = 0; i < ranges->len; i++)
		count += ranges_at(ranges, i)->last - ranges_at(ranges, i)->first + 1;
	return count;
}

static inline int ranges_locate(const void *rank, const void *range)
{
	return (*(const uint32_t *)rank > ((const struct range *)range)->last) -
	       (*(const uint32_t *)rank < ((const struct range *)range)->first);
}

static inline bool ranges_hold(const GArray *ranges, uint32_t rank)
{
	return ranges->len &&
	       bsearch(&rank, ranges->data, ranges->len, sizeof(struct range), ranges_locate);
}
