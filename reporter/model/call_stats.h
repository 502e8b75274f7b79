/* Figures of calls that add up. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/rank_file.h"
#include "reporter/util/sorting.h"

/* Calls: their number, and the sum and the extremes of their times and sizes. A call in progress
 * adds time but no count, and with no count only the times' sum and maximum are known. */
struct call_stats {
	uint64_t count;
	double seconds, min_seconds, max_seconds;
	uint64_t bytes, min_bytes, max_bytes;
	/* How much of the time has been split into waiting and transfer, and the first of those. */
	double split_s, wait_s;
	bool is_estimated; /* only some of the calls were timed */
};

/* Calls by rank_size_class(). Those without bytes are left out. */
struct sizes {
	uint64_t counts[RANK_SIZE_CLASSES];
	uint64_t unknown;
};

/* JSON's integers are signed, so sums stop there. */
static inline uint64_t add_counts(uint64_t a, uint64_t b)
{
	return MIN(a + b, (uint64_t)INT64_MAX);
}

void call_stats_add(struct call_stats *sum, const struct call_stats *more);

/* NAN unless nearly all of the time has been split. */
double call_stats_wait_s(const struct call_stats *stats);

/* All that the extremes of TALLY tell. */
struct sizes sizes_from_extremes(const struct call_stats *stats);
void sizes_add(struct sizes *sum, const struct sizes *more);

/* How many are known to be below LIMIT_BYTES, which is a power of two or UINT64_MAX. */
uint64_t sizes_below(const struct sizes *sizes, uint64_t limit_bytes);

static inline uint64_t size_class_least_bytes(unsigned class)
{
	return (UINT64_C(1) << class) / 2;
}
