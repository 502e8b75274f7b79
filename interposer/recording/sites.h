/* Finding or making the record of a call site. */
#pragma once

#include "interposer/loading/entry.h"
#include "interposer/rank_file/arena.h"
#include "interposer/recording/python.h"
#include "interposer/recording/stack.h"
#include "interposer/util/options.h"

/* A site's key is its origin or, if it has a stack or a Python line, its entry and a hash of that.
 * This bit keeps the hot path from a site whose target is not the usual one. */
#define SITE_KEY_OTHER_TARGET (UINT64_C(1) << ORIGIN_BITS)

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

HOT void sites_take_stack(struct stack *stack, const void *caller)
{
	if (!python_take_stack(stack, caller))
		stack_take(stack, caller);
}

/* The tally for the calling thread's call from ORIGIN, whose key gets the bits of FLAGS. If the
 * file is full, it is the function's shared "other" tally. */
struct rank_call_stats *sites_find(uint64_t origin, uint64_t flags);

/* Makes the figures of all sites and threads stand for 0, but for those of the first call. */
void sites_reset(void);
