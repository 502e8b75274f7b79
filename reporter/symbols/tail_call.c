#include "reporter/symbols/tail_call.h"

#include <dwarf.h>
#include <string.h>

#include "reporter/util/arrays.h"

enum {
	MAX_NESTING = 200,
	MAX_FUNCTIONS = 32 /* that are examined for one return address */
};

/* One of DWARF's call site entries. */
struct call {
	Dwarf_Addr address; /* of some byte of its instruction */
	bool is_tail_call;
	bool is_direct; /* if not, the callee is unknown */
	Dwarf_Die callee;
	Dwarf_Addr bias;
};

static bool read_address(Dwarf_Die *die, unsigned name, Dwarf_Addr *address)
{
	Dwarf_Attribute attribute;

	return dwarf_formaddr(dwarf_attr(die, name, &attribute), address) == 0;
}

static bool read_reference(Dwarf_Die *die, unsigned name, Dwarf_Die *target)
{
	Dwarf_Attribute attribute;

	return dwarf_formref_die(dwarf_attr(die, name, &attribute), target) != NULL;
}

/* DWARF 5 and GNU's extension to DWARF 4 have other names for the same things. */
static bool read_call(Dwarf_Die *die, struct call *call)
{
	if (dwarf_tag(die) != DW_TAG_call_site && dwarf_tag(die) != DW_TAG_GNU_call_site)
		return false;
	if (read_address(die, DW_AT_call_return_pc, &call->address) ||
	    read_address(die, DW_AT_low_pc, &call->address))
		call->address--;
	else if (!read_address(die, DW_AT_call_pc, &call->address))
		return false;
	call->address += call->bias;
	call->is_tail_call =
		dwarf_hasattr(die, DW_AT_call_tail_call) || dwarf_hasattr(die, DW_AT_GNU_tail_call);
	call->is_direct = read_reference(die, DW_AT_call_origin, &call->callee) ||
			  read_reference(die, DW_AT_abstract_origin, &call->callee);
	return true;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void append_calls(GArray *calls, Dwarf_Die *parent, Dwarf_Addr bias, int nesting)
{
	Dwarf_Die child;

	if (nesting > MAX_NESTING || dwarf_child(parent, &child) != 0)
		return;
	do {
		struct call call = {.bias = bias};

		if (read_call(&child, &call))
			g_array_append_val(calls, call);
		else if (dwarf_tag(&child) != DW_TAG_subprogram)
			append_calls(calls, &child, bias, nesting + 1);
	} while (dwarf_siblingof(&child, &child) == 0);
}

/* Returns the calls that are made by the function which contains ADDRESS. */
static GArray *calls_of_function(Dwfl_Module *module, Dwarf_Addr address)
{
	GArray *calls = array_new(struct call);
	auto_scopes scopes = {0};

	if (scopes_find(&scopes, module, address) && scopes.functions->len)
		append_calls(calls, scopes_function(&scopes, 0), scopes.bias, 0);
	return calls;
}

/* "MPI_Send_c", "PMPI_Send" and "mpi_send_f08ts_" all give "mpi_send". */
static char *stem(const char *symbol)
{
	g_autofree char *lower = g_ascii_strdown(symbol, -1);
	g_auto(GStrv) parts =
		g_regex_split_simple("(_c)?(_f08.*|_*)$", lower + (lower[0] == 'p'), 0, 0);

	return g_strdup(parts[0]);
}

static const char *callee_name(struct call *call)
{
	return call->is_direct ? scopes_function_name(&call->callee) : NULL;
}

static bool goes_to_mpi(struct call *call)
{
	return callee_name(call) && g_ascii_strncasecmp(callee_name(call), "mpi_", 4) == 0;
}

static bool goes_to(struct call *call, const char *name)
{
	const char *symbol = callee_name(call);
	g_autofree char *called = symbol ? stem(symbol) : NULL;
	g_autofree char *wanted = stem(name);

	return g_strcmp0(called, wanted) == 0;
}

/* Sets *START to the address of the function that CALL calls. If that is in another source file,
 * this unit has only its declaration, so it is looked up in the symbol table. */
static bool find_callee(Dwfl_Module *module, struct call *call, Dwarf_Addr *start)
{
	const char *wanted = callee_name(call);
	Dwarf_Addr base;
	Dwarf_Addr end;

	if (call->is_direct && dwarf_ranges(&call->callee, 0, &base, start, &end) > 0) {
		*start += call->bias;
		return true;
	}
	for (int i = wanted ? dwfl_module_getsymtab(module) - 1 : 0; i > 0; i--) {
		GElf_Sym symbol;
		const char *name =
			dwfl_module_getsym_info(module, i, &symbol, start, NULL, NULL, NULL);

		if (name && symbol.st_size && strcmp(name, wanted) == 0)
			return true;
	}
	return false;
}

/* Adds the callee's address to FUNCTIONS unless it is there. Returns false if the callee is unknown
 * or is not in this module. */
static bool add_callee(GArray *functions, Dwfl_Module *module, struct call *call)
{
	Dwarf_Addr start;

	if (!find_callee(module, call, &start))
		return false;
	for (unsigned i = 0; i < functions->len; i++)
		if (g_array_index(functions, Dwarf_Addr, i) == start)
			return true;
	g_array_append_val(functions, start);
	return true;
}

bool tail_call_find(Dwfl_Module *module, Dwarf_Addr return_address, const char *name,
		    Dwarf_Addr *jump)
{
	g_autoptr(GArray) functions = array_new(Dwarf_Addr);
	g_autoptr(GArray) first_calls = calls_of_function(module, return_address - 1);
	unsigned found = 0;

	array_for_each(struct call, call, first_calls)
		if (call->address + 1 == return_address && !goes_to(call, name))
			add_callee(functions, module, call);
	/* This is a breadth-first search along tail calls, with FUNCTIONS as its queue. */
	for (unsigned f = 0; f < functions->len && functions->len <= MAX_FUNCTIONS; f++) {
		g_autoptr(GArray) calls =
			calls_of_function(module, g_array_index(functions, Dwarf_Addr, f));

		array_for_each(struct call, call, calls) {
			if (call->is_tail_call && goes_to(call, name)) {
				*jump = call->address;
				found++;
			} else if (call->is_tail_call && !add_callee(functions, module, call) &&
				   !goes_to_mpi(call)) {
				/* A jump that we cannot follow might reach NAME too. */
				return false;
			}
		}
	}
	return found == 1 && functions->len <= MAX_FUNCTIONS;
}
