/* Recovers the source line of an MPI call that the compiler has made a tail call.
 *
 * When a function of the profiled program ends by calling MPI, an optimising compiler may replace
 * the call by a jump. The return address that the profiler records then lies in that function's
 * caller. DWARF lists such jumps (DW_TAG_call_site), so the missing step can often be found. */
#pragma once

#include "reporter/symbols/scopes.h"

/* Looks for the jump to the MPI function NAME. The search starts at the call that returns to
 * RETURN_ADDRESS, and follows tail calls within MODULE, an executable or a shared library. If they
 * lead to exactly one jump to NAME, sets *JUMP to an address within that instruction and returns
 * true. Both addresses are libdwfl's, and so include the module's bias. Returns false if the call
 * went straight to NAME, or if the way is unknown or ambiguous; *JUMP then has no meaning. */
bool tail_call_find(Dwfl_Module *module, Dwarf_Addr return_address, const char *name,
		    Dwarf_Addr *jump);
