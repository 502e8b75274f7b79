/* One entry of the call cache (call_cache.h): a call as it has been made before, with all that the
 * hot path would look up for it. */
#pragma once

#include "interposer/messages/sequence.h"
#include "interposer/recording/call_cache.h"

/* No call that succeeds has this count. */
#define NO_COUNT INT32_MIN

/* No pointer here is NULL: a call that lacks a peer, for example, has a row that nobody reads. */
struct cached_call {
	/* The return address or, for the counterpart of a Fortran call, that call's origin. */
	uint64_t caller;
	void *next; /* the function to forward the call to */
	/* The thread's record from last_call up to its second peer, which one instruction writes.
	 */
	struct {
		uint32_t site;
		uint16_t peer_count;
		uint8_t peer_capacity, is_stale;
		uint32_t peers[2];
	} current;
	struct rank_thread *thread;
	struct rank_call_stats *stats;
	/* A call whose measured length, less least_ticks, is at most more_ticks sets no new minimum
	 * or maximum for its call site, and is not long. Its time is then min_ticks plus that
	 * difference. */
	uint64_t least_ticks, more_ticks, min_ticks;
	uint64_t bytes; /* of a call with `count` items */
	struct rank_traffic *to_traffic, *from_traffic;
	int32_t count; /* NO_COUNT if the call site has a histogram of sizes */
	word arguments[MAX_CACHED_ARGUMENTS];
	struct rank_sampled_timing *timing;
	/* For a collective: its communicator's sequence, and the least last_id at which the call
	 * site need not keep an instance. */
	struct sequence *sequence;
	uint64_t min_unkept_id;
	/* A call may also have least_count items plus up to more_count, since such sizes are no new
	 * minimum or maximum. It then has varied_bytes, and is counted in the histogram. */
	uint32_t least_count, more_count;
	uint64_t item_bytes, varied_bytes;
	uint64_t *size_counts;
	uint64_t request_peer;	 /* for the request that the call makes */
	uint64_t decision_count; /* the call site's count at which sampled timing decides next */
	uint16_t position;	 /* in the index */
	bool synchronizes, has_even_bytes, has_sampled_timing;
};
