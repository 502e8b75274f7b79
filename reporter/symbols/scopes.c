/* We walk the DWARF tree ourselves. libdw's own searches need .debug_aranges, which clang leaves
 * out, and they skip Fortran's modules and nested functions. */
#include "reporter/symbols/scopes.h"

#include <dwarf.h>

#include "reporter/util/arrays.h"

enum {
	MAX_NESTING = 200
};

struct search {
	Dwarf_Addr address;
	/* A nested function lies outside the addresses of its parent. So if the first search finds
	 * nothing, a slower one also looks inside the entries that do not contain the address. */
	bool is_exhaustive;
	GArray *functions;
};

/* Collects the functions below PARENT that contain the address. Returns whether any scope does. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bool descend(const struct search *search, Dwarf_Die *parent, int nesting)
{
	Dwarf_Die child;

	if (nesting > MAX_NESTING || dwarf_child(parent, &child) != 0)
		return false;
	do {
		int tag = dwarf_tag(&child);
		bool is_function = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine;
		bool may_nest = is_function || tag == DW_TAG_lexical_block;

		if (may_nest && dwarf_haspc(&child, search->address) > 0) {
			if (is_function)
				g_array_append_val(search->functions, child);
			descend(search, &child, nesting + 1);
			return true;
		}
		if ((tag == DW_TAG_module || tag == DW_TAG_namespace || search->is_exhaustive) &&
		    descend(search, &child, nesting + 1))
			return true;
	} while (dwarf_siblingof(&child, &child) == 0);
	return false;
}

bool scopes_find(struct scopes *scopes, Dwfl_Module *module, Dwarf_Addr address)
{
	Dwarf_Die *unit = NULL;
	struct search search = {0};

	do
		unit = dwfl_module_nextcu(module, unit, &scopes->bias);
	while (unit && dwarf_haspc(unit, address - scopes->bias) <= 0);
	if (!unit)
		return false;
	scopes->unit = *unit;
	scopes->functions = search.functions = array_new(Dwarf_Die);
	search.address = address - scopes->bias;
	if (!descend(&search, unit, 0)) {
		search.is_exhaustive = true;
		descend(&search, unit, 0);
	}
	return true;
}

void scopes_clear(struct scopes *scopes)
{
	g_clear_pointer(&scopes->functions, g_array_unref);
}

const char *scopes_function_name(Dwarf_Die *function)
{
	Dwarf_Attribute attribute;
	const char *name =
		dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute));

	return name ? name : dwarf_diename(function);
}
