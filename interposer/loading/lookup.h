/* Finding the function that a call would have reached without us. */
#pragma once

#include "interposer/loading/entry.h"

/* Every real MPI has this function, and serial stubs do not. Its address names the library. */
#define LOOKUP_LIBRARY_SYMBOL "PMPI_Initialized"

struct target {
	void *function;	     /* never NULL; it may be another profiler's */
	const void *library; /* the MPI behind it, or NULL */
};

/* The MPI that is being recorded, or NULL. */
extern INTERNAL const void *active_library;

HOT bool lookup_is_active(const void *library)
{
	return library && library == load_shared(active_library);
}

/* For the hot path: where each C entry leads in that MPI, once it has been looked up. */
extern INTERNAL void *active_functions[C_ENTRY_COUNT];

/* Once it has seen an origin, this takes no lock, unless the target may be unloaded and is not the
 * live MPI. */
struct target lookup_target(uint64_t origin);

/* Whether the entry's target is known to be the same for every caller and for ever. */
bool lookup_is_permanent(unsigned entry);

/* Makes LIBRARY, which may be NULL, the live one. */
void lookup_set_active(const void *library);
