/* Where a compiler turns a function's last call into a jump, MPI sees the return address of that
 * function's caller. An optimised build's debug information lists such jumps. */
#pragma once

#include "reporter/symbols/scopes.h"

/* If the call that returns to RETURN_ADDRESS is to a function of MODULE, and that has exactly one
 * way to jump on to the MPI function NAME, gives an address within the last jump. */
bool tail_call_find(Dwfl_Module *module, Dwarf_Addr return_address, const char *name,
		    Dwarf_Addr *jump);
