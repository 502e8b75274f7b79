/* Finds the function that a call would have reached without the interposer, and the MPI behind it.
 *
 * A process may hold several libraries with MPI's names: a real MPI, a serial stub, another
 * profiler. So the answer may depend on the caller. At most one MPI is active: it has been started,
 * and its calls are being recorded. entry.h explains entries and origins. */
#pragma once

#include "interposer/loading/entry.h"

/* Every real MPI has this function, and serial stubs do not. Its address identifies an MPI wherever
 * a `library` is passed. */
#define LOOKUP_LIBRARY_SYMBOL "PMPI_Initialized"

/* Where a call is to go. */
struct target {
	void *function;	     /* never NULL; it may be another profiler's */
	const void *library; /* the MPI behind it, or NULL */
};

/* The active MPI, or NULL. */
extern INTERNAL const void *active_library;

/* Returns whether LIBRARY is the active MPI. NULL never is. */
HOT bool lookup_is_active(const void *library)
{
	return library && library == load_shared(active_library);
}

/* The function that each C entry leads to in the active MPI, or NULL until lookup_target() has
 * found it. A wrapper's hot path reads this table instead of calling lookup_target(). */
extern INTERNAL void *active_functions[C_ENTRY_COUNT];

/* Returns the target of a call from ORIGIN. If no library has the function, the target is one that
 * complains and returns an error. For an origin that it has seen before, it takes no lock, unless
 * the target may be unloaded and is not in the active MPI. */
struct target lookup_target(uint64_t origin);

/* Returns whether ENTRY is known to have the same target for every caller, as long as the process
 * lives. */
bool lookup_is_permanent(unsigned entry);

/* Makes LIBRARY the active MPI. With NULL, none is active. */
void lookup_set_active(const void *library);
