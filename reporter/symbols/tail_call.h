/* Recovers the source line of an MPI call that the compiler has made a tail call.
 *
 * When a function ends by calling MPI, an optimising compiler may jump there instead. The return
 * address that we record then lies in that function's caller. DWARF's call site entries list such
 * jumps, so the missing step can often be found. */
#pragma once

#include "reporter/symbols/scopes.h"

/* Looks for the jump by which the call that returns to RETURN_ADDRESS has reached the MPI function
 * NAME, perhaps through further tail calls within MODULE. If exactly one jump can have done so,
 * sets *JUMP to an address within that instruction and returns true. Returns false if the call went
 * straight to NAME, or if the way is unknown or ambiguous. */
bool tail_call_find(Dwfl_Module *module, Dwarf_Addr return_address, const char *name,
		    Dwarf_Addr *jump);
