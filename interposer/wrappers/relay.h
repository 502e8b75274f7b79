/* Entries whose arguments we cannot know: Fortran's, and MPI_Pcontrol with its variable list.
 * relays.S holds the symbols, and comes here for where to jump. */
#pragma once

#include "interposer/loading/entry.h"

struct route {
	void *function;
	word is_binding; /* of a real MPI */
};

/* The routes that are bindings for good, by entry. */
extern INTERNAL void *relay_bindings[ENTRY_COUNT];

INTERNAL struct route relay_route(unsigned entry, const void *caller, word first_argument);

/* Counts the Fortran call that has just returned RESULT without reaching its C twin, as Open MPI's
 * do for a wait for no requests. */
INTERNAL word relay_count_unclaimed(word result);
