/* Finds the function that a call would have reached without the interposer (this preloaded
 * library), and the MPI that the function belongs to or calls.
 *
 * A process may hold several libraries with MPI's names: a real MPI, a serial stub, another
 * profiler. So the answer may depend on the caller. At most one MPI is active: it has been started,
 * and its calls are being recorded. An entry is the number of one of our exported symbols, and an
 * origin packs an entry with the call's return address: see entry.h. util/base.h explains HOT,
 * INTERNAL and load_shared(). */
#pragma once

#include "interposer/loading/entry.h"

/* Every real MPI has this function, and serial stubs do not. Its address identifies an MPI wherever
 * a `library` is passed. */
#define LOOKUP_LIBRARY_SYMBOL "PMPI_Initialized"

/* Where a call is to go. */
struct target {
	void *function;	     /* never NULL; it may be another profiler's */
	const void *library; /* the MPI behind the function; NULL if none, as for a stub */
};

/* The active MPI. It is NULL before the first Init has returned, from the last Finalize on, and in
 * a process that is not profiled. */
extern INTERNAL const void *active_library;

/* Returns whether LIBRARY is the active MPI. NULL never is. */
HOT bool lookup_is_active(const void *library)
{
	return library && library == load_shared(active_library);
}

/* The function that each C entry leads to in the active MPI, or NULL until lookup_target() has
 * found it. A wrapper's hot path, its code for the usual case, reads this table instead of calling
 * lookup_target(). */
extern INTERNAL void *active_functions[C_ENTRY_COUNT];

/* Returns the target of a call from ORIGIN. If no library has the function, the target is a
 * stand-in that prints a message through complain() and returns the error code 1. An origin that
 * has been seen before needs no lock, unless its target may be unloaded and is not in the active
 * MPI. */
struct target lookup_target(uint64_t origin);

/* Returns whether ENTRY is known to have the same target for every caller, as long as the process
 * lives. The result is false until lookup_target() has been asked about ENTRY. */
bool lookup_is_permanent(unsigned entry);

/* Makes LIBRARY the active MPI. With NULL, none is active. */
void lookup_set_active(const void *library);
