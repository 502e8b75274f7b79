/* The call cache, which makes the cheapest of the three paths of call.h. It is an inline cache:
 * most calls repeat an earlier one of their thread, from the same place and with the same
 * communicator, peers and datatype. All that the other paths look up for a call is then known
 * already, and a few comparisons find that out. wrappers/cached_wrappers.S makes such calls. It is
 * written for x86-64, and on other processors nothing is cached.
 *
 * The slow path adds calls to the cache. The hot path sends it one in about 70 of its calls for
 * that purpose, so calls that never repeat lose little. rank_file/threads.h has the cache's index,
 * and threads_forget_cached_calls(), which must follow any change that makes a cached call untrue.
 *
 * An origin is the symbol that was called (the entry) and the return address: see loading/entry.h.
 * util/base.h explains HOT and `word`. */
#pragma once

#include "interposer/messages/peers.h"
#include "interposer/recording/call.h"

/* UNCACHED(SYMBOL) is the name of a wrapper in C that has a counterpart in cached_wrappers.S. */
#ifdef __x86_64__
#define HAS_CALL_CACHE true
#define UNCACHED(symbol) INTERNAL uncached_##symbol
#else
#define HAS_CALL_CACHE false
#define UNCACHED(symbol) EXPORT symbol
#endif

enum {
	MAX_CACHED_ARGUMENTS = 7
};

/* What the slow path knows of a call that has succeeded. What the call lacks is 0. */
struct call_to_cache {
	const struct call *call;
	uint64_t origin, bytes;
	struct call_peers peers;
	word collective_comm;
	bool has_fixed_sizes; /* its datatypes are predefined ones */
	bool synchronizes, has_even_bytes, has_sampled_timing;
	/* The arguments on which the bytes, the peers and the instance depend, but for `count`. */
	word arguments[MAX_CACHED_ARGUMENTS];
	bool has_count; /* the bytes grow in step with `count` */
	int count;
	/* One of those arguments, such as the peer, so that one call site can have a cached call
	 * for each of its values. */
	int salt;
};

/* What call_cache_add() must know of the time before a call. */
struct cache_ticket {
	uint64_t fortran_origin;
	unsigned epoch;
};

/* Returns whether the hot path should hand its call to the slow one, to be cached. */
HOT bool call_cache_is_due(void)
{
	return HAS_CALL_CACHE && --this_thread.calls_until_caching < 0;
}

/* The slow path calls this before call_prepare(). */
HOT struct cache_ticket call_cache_ticket(void)
{
	return (struct cache_ticket){this_thread.fortran_origin, load_shared(threads_cache_epoch)};
}

/* Returns whether the slow path should add its call. */
HOT bool call_cache_wants_call(void)
{
	return this_thread.calls_until_caching < 0;
}

/* Adds a recorded CALL to the thread's cache, unless its call site is not a plain return address,
 * its bytes cannot be known in advance, or things have changed since the TICKET was taken. */
void call_cache_add(const struct call_to_cache *call, struct cache_ticket ticket);

/* cached_wrappers.S jumps to one of the following where a call needs more than it does itself. Each
 * returns the result of the MPI function. */
struct cached_call;

/* Ends a timed call of BYTES that has succeeded, and that call_end_hot() would not have ended
 * itself either. */
int call_cache_end_unusual(struct cached_call *cached, uint64_t end_ticks, uint64_t bytes);

/* Ends a call that has failed with RESULT. */
int call_cache_fail(const struct cached_call *cached, int result, bool was_timed);

/* Does sampled_timing_update() for a call of TICKS that has just been counted. */
int call_cache_update_sampling(struct cached_call *cached, uint64_t ticks);

/* Does sampled_timing_check_poll() for an untimed poll that has found something. */
int call_cache_check_poll(const struct cached_call *cached);

/* Does peers_note_if_due() for the messages of a call. */
int call_cache_note_due_message(const struct cached_call *cached);
