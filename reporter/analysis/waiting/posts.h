/* An index of the posts in a sample of calls (call_sample.h), by which a call that waits finds the
 * calls of other ranks that it has waited for. */
#pragma once

#include "reporter/analysis/waiting/call_sample.h"

struct post {
	/* These two and the clock make up the key. For a message, `rank` is the one that has posted
	 * it, and `peer` is as in its link. Each send is listed once more with the rank
	 * POST_OF_ANY_RANK, and so is each member of a collective, whose `peer` is the instance. */
	uint32_t rank, peer;
	const struct series *series;
	const struct sampled_call *call;
	uint32_t number; /* as in its link */
};

#define POST_OF_ANY_RANK UINT32_MAX

/* Stands for the number of a message where that is unknown. */
#define NUMBER_UNKNOWN UINT32_MAX

/* Some of the posts with one key, in order of time. */
struct posts {
	const struct post *first, *end;
};

/* Returns the index of SAMPLE, an array of struct post that the caller unrefs. */
GArray *posts_index(const struct call_sample *sample);

/* Returns the posts in INDEX that have this RANK, PEER and CLOCK, and have started by AT_S. */
struct posts posts_until(const GArray *index, uint32_t rank, uint32_t peer, unsigned clock,
			 double at_s);

/* Returns by how many messages the number A is ahead of the number B, which may be negative. */
static inline int32_t numbers_apart(uint32_t a, uint32_t b)
{
	return (int32_t)((a - b) << 1) / 2;
}
