/* The hot path: two clock reads and one look-up, with no lock, allocation or system call. */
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
	struct rank_thread *record;
	bool in_mpi; /* calls that MPI or its callbacks make are part of the outer call */
};

extern INTERNAL __thread struct thread_state this_thread __attribute__((tls_model("initial-exec")));
extern INTERNAL bool recording;

/* Finds or makes the site. If the file is full, that is the function's shared "other" site. */
struct rank_site *call_find_site(enum call_id id, const void *caller);

/* Adds one call to a tally that several threads may be updating. */
void call_add_shared(struct rank_tally *tally, uint64_t ticks, uint64_t bytes);

/* A tail call shows its caller's address, so two functions can share one. */
HOT uint64_t site_key(enum call_id id, const void *caller)
{
	return (uintptr_t)caller ^ ((uint64_t)id << 48);
}

HOT size_t site_slot(uint64_t key)
{
	return (key * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - SITE_INDEX_BITS);
}

HOT struct rank_tally *tally_at(uint16_t line)
{
	return arena_at((size_t)line * RANK_LINE_BYTES);
}

HOT struct rank_site *site_of(struct rank_tally *tally)
{
	return (struct rank_site *)((char *)tally - offsetof(struct rank_site, tally));
}

/* Starts the clock for a call. Returns NULL if the call is not to be recorded. */
HOT struct rank_site *call_enter(enum call_id id, const void *caller)
{
	uint64_t key = site_key(id, caller);
	struct rank_tally *tally;
	struct rank_site *site;

	if (unlikely(!__atomic_load_n(&recording, __ATOMIC_ACQUIRE) || this_thread.in_mpi))
		return NULL;
	this_thread.in_mpi = true;
	tally = tally_at(likely(this_thread.index) ? this_thread.index[site_slot(key)] : 0);
	site = likely(tally->key == key) ? site_of(tally) : call_find_site(id, caller);
	this_thread.record->last_ticks = clock_ticks();
	__atomic_store_n(&this_thread.record->in_call, arena_offset(site), __ATOMIC_RELEASE);
	return site;
}

HOT void call_add(struct rank_tally *tally, uint64_t ticks, uint64_t bytes)
{
	if (unlikely(tally->key == 0)) {
		call_add_shared(tally, ticks, bytes);
		return;
	}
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
	__atomic_store_n(&tally->count, tally->count + 1, __ATOMIC_RELEASE);
}

HOT void call_leave(struct rank_site *site, uint64_t end_ticks, uint64_t bytes)
{
	struct rank_thread *thread = this_thread.record;
	/* The counters of two CPUs may differ by a few ticks. */
	uint64_t ticks =
		likely(end_ticks > thread->last_ticks) ? end_ticks - thread->last_ticks : 0;

	/* In this order, a kill at any point can lose this call but never count it twice. */
	thread->in_call = 0;
	thread->last_ticks = end_ticks;
	__atomic_signal_fence(__ATOMIC_RELEASE);
	thread->mpi_ticks += ticks;
	call_add(&site->tally, ticks, bytes);
	this_thread.in_mpi = false;
}
