/* Finds or adds the record of a call site in the rank file. A call site is an MPI function called
 * from one place: a return address or, with a depth above 1 or from Python, a call stack. Each
 * thread has records of its own, which it finds by their keys in a hash table.
 *
 * An ORIGIN is the symbol that was called (the entry) and the return address: see
 * loading/entry.h. */
#pragma once

#include "interposer/loading/entry.h"
#include "interposer/rank_file/arena.h"
#include "interposer/recording/python.h"
#include "interposer/recording/stack.h"
#include "interposer/util/options.h"

/* A flag in the key of a call site whose calls go to another function than active_functions has for
 * their entry. The hot path never finds such a key, and so never forwards those calls wrongly. */
#define SITE_KEY_OTHER_TARGET (UINT64_C(1) << ORIGIN_BITS)

/* Returns the key of the call site with this ORIGIN and STACK. At depth 1 outside Python, that is
 * the origin itself. Otherwise, a hash of the stack replaces the origin's address. */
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
 * and else with the machine's. */
HOT void sites_take_stack(struct stack *stack, const void *caller)
{
	if (!python_take_stack(stack, caller))
		stack_take(stack, caller);
}

/* Returns the statistics of the calling thread's call site for ORIGIN, and never NULL. FLAGS is 0
 * or SITE_KEY_OTHER_TARGET. It gives a new thread its slot, adds a new call site's record, and
 * clears what a reset has left stale, all under the arena's lock. If there is no room, the result
 * belongs to the function's "other" site, which all threads share. */
struct rank_call_stats *sites_find(uint64_t origin, uint64_t flags);

/* Marks the statistics of all threads and call sites as stale, so that they read as 0. Only the
 * first call site, which started MPI, keeps its own. Other threads may be in calls meanwhile. */
void sites_reset(void);
