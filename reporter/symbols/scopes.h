/* Finding the DWARF entries that hold an address. */
#pragma once

#include <elfutils/libdwfl.h>
#include <glib.h>
#include <stdbool.h>

struct scopes {
	Dwarf_Die unit;
	Dwarf_Addr bias; /* from the entries' addresses to the module's */
	/* Of Dwarf_Die: the function, and then each inlined one within it. It may be empty. */
	GArray *functions;
};

/* Returns false if MODULE has no debug information for ADDRESS. */
bool scopes_find(struct scopes *scopes, Dwfl_Module *module, Dwarf_Addr address);
void scopes_clear(struct scopes *scopes);

#define auto_scopes __attribute__((cleanup(scopes_clear))) struct scopes

/* The name of a function's symbol if it is known, else its plain name, else NULL. */
const char *scopes_function_name(Dwarf_Die *function);
