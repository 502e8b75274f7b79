#include "reporter/model/calls.h"

#include <glib.h>

enum trait {
	SYNCHRONIZES = CALL_CLASS_COUNT,
	HAS_EVEN_BYTES,
	IS_NONBLOCKING,
	STARTS_PERSISTENT,
	TRAIT_COUNT
};

/* What follows "MPI_", in any letter case. The first class that matches holds. */
static const char *const patterns[TRAIT_COUNT] = {
	[CALL_POINT_TO_POINT] = "i?[bsr]?send(recv(_replace)?)?|i?m?recv|m?probe|start(all)?",
	[CALL_COLLECTIVE] = "i?(barrier|bcast|(all)?reduce|(ex)?scan|reduce_scatter(_block)?|"
			    "(neighbor_)?(allgatherv?|alltoall[vw]?)|gatherv?|scatterv?)",
	[CALL_ONE_SIDED] = "r?(put|get|(get_)?accumulate)|fetch_and_op|compare_and_swap|"
			   "win_(?!test).*",
	[CALL_FILE] = "file_.*",
	[CALL_COMPLETION] = "wait(all|any|some)?",
	[CALL_POLL] = "test.*|request_get_status.*|im?probe|win_test|parrived",
	[CALL_LIFECYCLE] = "init(_thread)?|finalize|session_(init|finalize)",
	[CALL_OTHER] = ".*",
	[SYNCHRONIZES] = "barrier|allreduce|allgatherv?|alltoall[vw]?",
	[HAS_EVEN_BYTES] = "allreduce|allgather|alltoall",
	[IS_NONBLOCKING] = "i(?!nit|ntercomm|m?probe).*|file_i.*|r(put|get|(get_)?accumulate)|"
			   "start(all)?",
	[STARTS_PERSISTENT] = "start(all)?",
};

static unsigned match_traits(const char *name)
{
	static GRegex *compiled[TRAIT_COUNT];
	unsigned traits = 1U << CALL_OTHER;

	for (int trait = 0; trait < TRAIT_COUNT; trait++) {
		if (!compiled[trait]) {
			g_autofree char *whole =
				g_strdup_printf("^MPI_(%s)(_c)?$", patterns[trait]);

			compiled[trait] =
				g_regex_new(whole, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
		}
		if (g_regex_match(compiled[trait], name, 0, NULL))
			traits |= 1U << trait;
	}
	return traits;
}

static unsigned traits_of(const char *name)
{
	static GHashTable *known;
	unsigned traits;

	if (!known)
		known = g_hash_table_new(g_str_hash, g_str_equal);
	traits = GPOINTER_TO_UINT(g_hash_table_lookup(known, name));
	if (!traits) {
		traits = match_traits(name);
		g_hash_table_insert(known, (char *)g_intern_string(name), GUINT_TO_POINTER(traits));
	}
	return traits;
}

enum call_class function_class(const char *name)
{
	return (enum call_class)g_bit_nth_lsf(traits_of(name), -1);
}

const char *call_class_name(enum call_class class)
{
	static const char *const names[CALL_CLASSES_WITH_BYTES] = {"point_to_point", "collective",
								   "one_sided", "file"};

	return names[class];
}

bool is_init_or_finalize(const char *name)
{
	return function_class(name) == CALL_LIFECYCLE;
}

bool function_synchronizes(const char *name)
{
	return traits_of(name) & 1U << SYNCHRONIZES;
}

bool function_has_even_bytes(const char *name)
{
	return traits_of(name) & 1U << HAS_EVEN_BYTES;
}

bool function_is_nonblocking(const char *name)
{
	return traits_of(name) & 1U << IS_NONBLOCKING;
}

bool function_starts_persistent(const char *name)
{
	return traits_of(name) & 1U << STARTS_PERSISTENT;
}
