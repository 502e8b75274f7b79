/* Statistics of a set of MPI calls, and the histogram of their sizes. Both add up, so the same
 * structs serve for one rank's calls at one call site and for all ranks' calls of a function. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/rank_file.h"
#include "reporter/model/fields.h"
#include "reporter/util/arrays.h"

/* The minima and maxima are those of a single call. A call that has not returned adds to seconds
 * and max_seconds, but not to the count; while the count is 0, the other extremes mean nothing. */
struct call_stats {
	uint64_t count;
	double seconds, min_seconds, max_seconds;
	uint64_t bytes, min_bytes, max_bytes;
	/* split_s is the part of `seconds` that could be split into waiting for other ranks to
	 * arrive, and transfer. wait_s is the waiting within split_s. Both are 0 unless the
	 * function can wait. Read the waiting with call_stats_wait_s(). */
	double split_s, wait_s;
	bool is_estimated; /* only some calls were timed, and the time is scaled up from theirs */
};

/* A histogram of the bytes of calls, with one class for each power of two. Class C counts the calls
 * of 2^(C-1) to 2^C - 1 bytes, and the last class also all larger calls. */
struct sizes {
	/* Indexed by rank_size_class(). Calls without bytes (class 0) are not counted. */
	uint64_t counts[RANK_SIZE_CLASSES];
	uint64_t unknown; /* the calls whose class was not recorded */
};

/* Returns A + B, but at most INT64_MAX, since the integers of a profile's JSON are signed. */
static inline uint64_t add_counts(uint64_t a, uint64_t b)
{
	return MIN(a + b, (uint64_t)INT64_MAX);
}

/* Adds the calls of MORE to SUM. */
void call_stats_add(struct call_stats *sum, const struct call_stats *more);

/* Returns the seconds that the calls spent waiting for other ranks, or NAN unless the waiting is
 * known for over 95% of the calls' time. */
double call_stats_wait_s(const struct call_stats *stats);

/* Returns the histogram that follows from STATS alone. If the smallest and the largest call are of
 * one class, all calls are; otherwise all count as unknown. */
struct sizes sizes_from_extremes(const struct call_stats *stats);

/* Adds the histogram MORE to SUM. */
void sizes_add(struct sizes *sum, const struct sizes *more);

/* Returns how many calls are known to have had at least one byte and fewer than LIMIT_BYTES, which
 * must be a power of two or UINT64_MAX. */
uint64_t sizes_below(const struct sizes *sizes, uint64_t limit_bytes);

/* Returns the smallest size, in bytes, that falls into the histogram's CLASS. */
static inline uint64_t size_class_min_bytes(unsigned class)
{
	return (UINT64_C(1) << class) / 2;
}
