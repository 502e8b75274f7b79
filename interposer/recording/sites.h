/* Finds or adds the record of a call site in the rank file, the memory-mapped file of this rank's
 * statistics. A call site is an MPI function called from one place: a return address or, from
 * Python or under the option depth=N with N above 1, a call stack. Each thread has records of its
 * own, which it finds by their keys in a hash table.
 *
 * An ORIGIN is the symbol that was called (the entry) and the return address: see loading/entry.h.
 * util/base.h explains HOT. */
#pragma once

#include "interposer/loading/entry.h"
#include "interposer/rank_file/arena.h"
#include "interposer/recording/python.h"
#include "interposer/recording/stack.h"
#include "interposer/util/options.h"

/* A flag in the key of a call site whose calls are forwarded to another function than the usual one
 * for their entry, which is in active_functions (loading/lookup.h). The hot path of call.h never
 * finds such a key, and so never forwards those calls wrongly. */
#define SITE_KEY_OTHER_TARGET (UINT64_C(1) << ORIGIN_BITS)

/* Returns the key of the call site with this ORIGIN and STACK. At depth 1 outside Python, the key
 * is the origin itself. Otherwise, a hash of the stack replaces the origin's address. */
HOT uint64_t sites_key(uint64_t origin, const struct stack *stack)
{
	uint64_t hash = 0;

	if (!stack->is_python && options.depth == 1)
		return origin;
	for (unsigned i = 0; i < stack->depth; i++) {
		hash = (hash ^ (uintptr_t)stack->frames[i].code ^
			stack->frames[i].position * HASH_MURMUR_2) *
		       HASH_MURMUR_1;
		hash ^= hash >> 32;
	}
	return (origin & ~ORIGIN_ADDRESS_MASK) | (hash & ORIGIN_ADDRESS_MASK);
}

/* Fills in STACK for a call that returns to CALLER: with Python's frames if it comes from mpi4py,
 * and else with the native frames. */
HOT void sites_take_stack(struct stack *stack, const void *caller)
{
	if (!python_take_stack(stack, caller))
		stack_take(stack, caller);
}

/* Returns the statistics of the calling thread's call site for ORIGIN, and never NULL. FLAGS is 0
 * or SITE_KEY_OTHER_TARGET. This gives a new thread its thread slot, adds a new call site's record,
 * and zeroes what sites_reset() has marked as stale; each of these takes arena_lock(). If there is
 * no room, the result belongs to the function's "other" site: one record for all such calls, which
 * all threads share. */
struct rank_call_stats *sites_find(uint64_t origin, uint64_t flags);

/* Marks the statistics of all threads and call sites as stale, so that they read as 0, for
 * MPI_Pcontrol(2). Only the first call site, which started MPI, keeps its statistics. Other threads
 * may be in calls meanwhile. */
void sites_reset(void);
