/* Timing and counting a call.
 *
 * The hot path is two counter reads and one look-up, and calls nothing before it calls MPI, so the
 * arguments stay in their registers. It serves a site that the thread has called before. All else
 * takes the slow path: a first call, a full file, a hash collision, a machine without a counter. */
#pragma once

#include "interposer/arena.h"
#include "interposer/call_ids.h"
#include "interposer/clock.h"

enum {
	SITE_INDEX_BITS = 12,
	SITE_INDEX_SLOTS = 1 << SITE_INDEX_BITS
};

struct thread_state {
	/* A hash table of the thread's own sites, with linear probing. A slot holds the line of the
	 * arena at which the tally lies. An empty slot thus points at the file's magic number,
	 * which is no site's key, and a hit takes one comparison. NULL until the thread's first
	 * call. */
	uint16_t *index;
	const uint16_t *hot_index; /* the same, if the hot path can be used */
	/* While its in_call is set, calls that MPI or its callbacks make are part of the outer one.
	 */
	struct rank_thread *record;
	const void *caller; /* from a wrapper to its slow twin, which has no argument to spare */
	bool is_finding_site;
};

extern INTERNAL __thread struct thread_state this_thread __attribute__((tls_model("initial-exec")));
extern INTERNAL bool recording;

/* Finds or makes the site. If the file is full, that is the function's shared "other" site. */
struct rank_site *call_find_site(enum call_id id, const void *caller);

/* Starts the clock for a call. Returns NULL if the call is not to be recorded. */
struct rank_site *call_enter_slowly(enum call_id id, const void *caller);
void call_leave_slowly(struct rank_site *site, uint64_t end_ticks, uint64_t bytes);

/* Adds one call to any site, without adding to the thread's time in MPI. */
void call_add(struct rank_site *site, uint64_t ticks, uint64_t bytes);

/* A tail call shows its caller's address, so two functions can share one. */
HOT uint64_t site_key(enum call_id id, const void *caller)
{
	return (uintptr_t)caller ^ ((uint64_t)id << 48);
}

HOT size_t site_slot(uint64_t key)
{
	return (key * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - SITE_INDEX_BITS);
}

HOT struct rank_tally *tally_at(uint32_t line)
{
	return arena_at((size_t)line * RANK_LINE_BYTES);
}

HOT void call_start(uint32_t site_offset, uint64_t start_ticks)
{
	struct rank_thread *thread = this_thread.record;

	thread->last_ticks = start_ticks;
	__atomic_store_n(&thread->in_call, site_offset, __ATOMIC_RELEASE);
}

/* Returns how long the call took. */
HOT uint64_t call_stop(uint64_t end_ticks)
{
	struct rank_thread *thread = this_thread.record;
	uint64_t ticks = end_ticks - thread->last_ticks;

	/* The counters of two CPUs may differ by a few ticks. */
	if (unlikely((int64_t)ticks < 0))
		ticks = 0;
	/* In this order, a kill at any point can lose this call but never count it twice. */
	thread->in_call = 0;
	thread->last_ticks = end_ticks;
	__atomic_signal_fence(__ATOMIC_RELEASE);
	thread->mpi_ticks += ticks;
	return ticks;
}

HOT void call_add_to_own(struct rank_tally *tally, uint64_t ticks, uint64_t bytes)
{
	if (unlikely(ticks < tally->min_ticks))
		tally->min_ticks = ticks;
	if (unlikely(ticks > tally->max_ticks))
		tally->max_ticks = ticks;
	if (unlikely(bytes < tally->min_bytes))
		tally->min_bytes = bytes;
	if (unlikely(bytes > tally->max_bytes))
		tally->max_bytes = bytes;
	tally->ticks += ticks;
	tally->bytes += bytes;
	__atomic_signal_fence(__ATOMIC_RELEASE);
	tally->count++;
}

/* Starts the clock for a call, if the hot path can take it. Its next function is then known. */
HOT bool call_enter(enum call_id id, const void *caller, struct rank_tally **tally)
{
	uint64_t key = site_key(id, caller);
	uint32_t line;

	if (unlikely(!this_thread.hot_index || !__atomic_load_n(&recording, __ATOMIC_RELAXED) ||
		     this_thread.record->in_call))
		return false;
	line = this_thread.hot_index[site_slot(key)];
	*tally = tally_at(line);
	if (unlikely((*tally)->key != key))
		return false;
	call_start(line * RANK_LINE_BYTES - (uint32_t)offsetof(struct rank_site, tally),
		   clock_counter());
	return true;
}

HOT void call_leave(struct rank_tally *tally, uint64_t end_ticks, uint64_t bytes)
{
	call_add_to_own(tally, call_stop(end_ticks), bytes);
}
