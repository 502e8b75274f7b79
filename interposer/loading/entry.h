/* An entry is one exported symbol: a function of calls.tbl in one spelling, such as MPI_Send,
 * PMPI_Send_c or mpi_send_f08_. An origin is an entry and the address that it was called from. */
#pragma once

#include "interposer/call_ids.h"
#include "interposer/util/base.h"

enum {
	ENTRY_COUNT = SPELLING_COUNT << FUNCTION_BITS,
	C_ENTRY_COUNT = C_SPELLING_COUNT << FUNCTION_BITS,
	ENTRY_SYMBOL_BYTES = FUNCTION_NAME_BYTES + 16,
	ORIGIN_ADDRESS_BITS = 48,
	ORIGIN_BITS = 61,
};

_Static_assert(FUNCTION_COUNT <= 1 << FUNCTION_BITS, "an entry holds its function");
_Static_assert(ENTRY_COUNT <= 1 << (ORIGIN_BITS - ORIGIN_ADDRESS_BITS), "an origin, its entry");

#define ORIGIN_ADDRESS_MASK ((UINT64_C(1) << ORIGIN_ADDRESS_BITS) - 1)

/* Spells the symbol, as the MPI library exports it. */
void entry_symbol(unsigned entry, char symbol[ENTRY_SYMBOL_BYTES]);

/* The entry under whose symbol the call is reported: MPI_X, or MPI_X_c for a large form. */
unsigned entry_reported(unsigned entry);

HOT enum function_id entry_function(unsigned entry)
{
	return entry & ((1 << FUNCTION_BITS) - 1);
}

/* A tail call shows its caller's address, so two entries can share one. No code lies above 48 bits.
 */
HOT uint64_t origin_make(unsigned entry, const void *caller)
{
	return (uint64_t)entry << ORIGIN_ADDRESS_BITS | (uintptr_t)caller;
}

HOT unsigned origin_entry(uint64_t origin)
{
	return (unsigned)(origin >> ORIGIN_ADDRESS_BITS);
}

HOT const void *origin_caller(uint64_t origin)
{
	return (const void *)(origin & ORIGIN_ADDRESS_MASK);
}

/* A word on its way from an exported symbol to a shared body. As one more integer argument it
 * would rule out a jump wherever the registers are taken; but no MPI function has a floating-point
 * argument. Nothing computes with it, so it raises no floating-point exception. */
typedef double carried_origin;

HOT carried_origin origin_carry(unsigned entry, const void *caller)
{
	union {
		uint64_t origin;
		carried_origin carried;
	} bits = {.origin = origin_make(entry, caller)};

	return bits.carried;
}

HOT uint64_t origin_of(carried_origin carried)
{
	union {
		carried_origin carried;
		uint64_t origin;
	} bits = {.carried = carried};

	return bits.origin;
}
