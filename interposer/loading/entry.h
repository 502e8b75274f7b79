/* Compact numbers that say which MPI symbol was called, and from where.
 *
 * An entry is one symbol that this preloaded library exports: a function of common/calls.tbl in one
 * spelling, such as MPI_Send, PMPI_Send_c or mpi_send_f08_. Its number has the function in its low
 * FUNCTION_BITS, and the spelling above them. An origin is an entry and the return address of a
 * call to it, packed into 64 bits. util/base.h explains HOT. */
#pragma once

#include "interposer/call_ids.h"
#include "interposer/util/base.h"

enum {
	ENTRY_COUNT = SPELLING_COUNT << FUNCTION_BITS,
	C_ENTRY_COUNT = C_SPELLING_COUNT << FUNCTION_BITS, /* C's entries precede Fortran's */
	ENTRY_SYMBOL_BYTES = FUNCTION_NAME_BYTES + 16,	   /* room for any symbol, with its NUL */
	ORIGIN_ADDRESS_BITS = 48,			   /* no code lies at a higher address */
	ORIGIN_BITS = 61, /* the bits above these are free for flags */
};

_Static_assert(FUNCTION_COUNT <= 1 << FUNCTION_BITS, "an entry holds its function");
_Static_assert(ENTRY_COUNT <= 1 << (ORIGIN_BITS - ORIGIN_ADDRESS_BITS), "an origin holds it");

/* The bits of an origin that hold the return address. */
#define ORIGIN_ADDRESS_MASK ((UINT64_C(1) << ORIGIN_ADDRESS_BITS) - 1)

/* Writes the name of ENTRY's symbol, as the MPI library exports it, to SYMBOL. */
void entry_symbol(unsigned entry, char symbol[ENTRY_SYMBOL_BYTES]);

/* Returns the entry under whose name calls to ENTRY are reported: MPI_X for every spelling of a
 * function X, or MPI_X_c for every spelling of its large-count form. */
unsigned entry_reported(unsigned entry);

/* Returns the function of which ENTRY is a spelling. */
HOT enum function_id entry_function(unsigned entry)
{
	return entry & ((1 << FUNCTION_BITS) - 1);
}

/* Packs ENTRY and the return address CALLER into an origin. The address alone would not identify a
 * call site (an MPI function called from one place). If a function of the program reaches MPI by a
 * tail call, we see that function's own return address, so two entries can share an address. */
HOT uint64_t origin_make(unsigned entry, const void *caller)
{
	return (uint64_t)entry << ORIGIN_ADDRESS_BITS | (uintptr_t)caller;
}

/* Returns the entry that was called. */
HOT unsigned origin_entry(uint64_t origin)
{
	return (unsigned)(origin >> ORIGIN_ADDRESS_BITS);
}

/* Returns the return address of the call. */
HOT const void *origin_caller(uint64_t origin)
{
	return (const void *)(origin & ORIGIN_ADDRESS_MASK);
}

/* An origin on its way from an exported symbol to the wrapper's body, a function that several
 * symbols share. The symbol is to jump to the body, not call it. One more integer argument would
 * rule that out wherever the integer registers are all taken. No MPI function has a floating-point
 * argument, so the origin travels as a double. Nothing computes with the double, so it raises no
 * floating-point exception. */
typedef double carried_origin;

/* Makes the origin of ENTRY and CALLER, with its bits in a double. */
HOT carried_origin origin_carry(unsigned entry, const void *caller)
{
	union {
		uint64_t origin;
		carried_origin carried;
	} bits = {.origin = origin_make(entry, caller)};

	return bits.carried;
}

/* Returns the origin that origin_carry() has put into CARRIED. */
HOT uint64_t origin_of(carried_origin carried)
{
	union {
		carried_origin carried;
		uint64_t origin;
	} bits = {.carried = carried};

	return bits.origin;
}
