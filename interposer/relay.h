/* Entries whose arguments we cannot know: Fortran's, and MPI_Pcontrol with its variable list.
 * relays.S holds the symbols, and comes here for where to jump. */
#pragma once

#include "interposer/entry.h"

/* As many as MPI_Rget_accumulate has, with ierror. Those that a call lacks are copied as junk. */
#define RELAY_PARAMETERS                                                                           \
	word a0, word a1, word a2, word a3, word a4, word a5, word a6, word a7, word a8, word a9,  \
		word a10, word a11, word a12, word a13
#define RELAY_ARGUMENTS a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13

struct route {
	void *function;
	word is_binding; /* of a real MPI, and to be called through relay_fortran() */
};

/* The routes that are bindings for good, by entry. */
extern INTERNAL void *relay_bindings[ENTRY_COUNT];

INTERNAL struct route relay_route(unsigned entry, const void *caller, word first_argument);

/* Notes the call's site for its C twin, which does all the accounting. The entry and the binding
 * come as the bits of two floating-point arguments. */
INTERNAL word relay_fortran(RELAY_PARAMETERS, carried_origin entry, carried_origin binding);
