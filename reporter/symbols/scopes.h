/* Finds the DWARF scopes that contain a code address: its compilation unit, its function, and the
 * functions that were inlined there. */
#pragma once

#include <elfutils/libdwfl.h>
#include <glib.h>
#include <stdbool.h>

struct scopes {
	Dwarf_Die unit;	 /* the compilation unit */
	Dwarf_Addr bias; /* added to an address in the DWARF entries, it gives libdwfl's */
	/* An array of Dwarf_Die, outermost first: the function, and then each function that was
	 * inlined into the one before. It is empty if no function contains the address. */
	GArray *functions;
};

/* Returns a pointer to the function at INDEX, where 0 is the outermost. */
#define scopes_function(scopes, index) (&g_array_index((scopes)->functions, Dwarf_Die, index))

/* Fills in SCOPES, which must be zeroed, for ADDRESS in MODULE, an executable or a shared library.
 * ADDRESS is libdwfl's, and so includes the bias. Returns false if MODULE has no debug information
 * for that address; the member `functions` then stays NULL. */
bool scopes_find(struct scopes *scopes, Dwfl_Module *module, Dwarf_Addr address);

/* Frees what scopes_find() has allocated, if anything. */
void scopes_clear(struct scopes *scopes);

/* Declares a struct scopes that is cleared at the end of its block: auto_scopes scopes = {0}; */
#define auto_scopes __attribute__((cleanup(scopes_clear))) struct scopes

/* Returns the linkage (mangled) name of FUNCTION if it has one, else its name in the source, else
 * NULL. libdw owns the string. */
const char *scopes_function_name(Dwarf_Die *function);
