/* Finding the MPI that the program would have called without us. */
#pragma once

#include "interposer/base.h"
#include "interposer/call_ids.h"

extern INTERNAL void *next_functions[CALL_COUNT];

void *lookup_next_function(enum call_id id, const void *caller);

/* The function that a wrapper forwards to: the next one of its name, which may be another
 * profiler's. Never NULL. */
HOT void *next_function(enum call_id id, const void *caller)
{
	void *next = __atomic_load_n(&next_functions[id], __ATOMIC_RELAXED);

	return likely(next) ? next : lookup_next_function(id, caller);
}

/* The symbol NAME as the module that holds the address WITHIN sees it, or NULL. */
void *lookup_symbol(const char *name, const void *within);
