/* A rebuild moves lines and addresses, but seldom moves a call out of its function. So call sites
 * are matched only within a "family": the calls of one MPI function from one function of the
 * program. */
#include "reporter/analysis/comparison.h"

#include <math.h>
#include <string.h>

struct family {
	const char *name;	/* of the MPI function */
	GArray *members[SIDES]; /* of struct call_totals: the call sites that are not matched yet */
};

#define member(family, side, index)                                                                \
	(&g_array_index((family)->members[side], struct call_totals, index))

static void family_free(void *data)
{
	struct family *family = data;

	g_array_unref(family->members[BEFORE]);
	g_array_unref(family->members[AFTER]);
	g_free(family);
}

static void call_totals_add(struct call_totals *sum, const struct call_totals *more)
{
	if (sum->sites == 0)
		sum->location = more->location;
	sum->sites += more->sites;
	sum->count += more->count;
	sum->seconds += more->seconds;
	sum->bytes += more->bytes;
	sum->wait_s += more->wait_s;
	sum->is_estimated |= more->is_estimated;
}

static const char *file_name(const struct location *location)
{
	const char *path = location->file ? location->file : location->module;

	return path ? basename(path) : "";
}

static int compare_locations(const void *a, const void *b)
{
	const struct location *first = &((const struct call_totals *)a)->location;
	const struct location *second = &((const struct call_totals *)b)->location;
	uint64_t first_at = first->file ? first->line : first->offset;
	uint64_t second_at = second->file ? second->line : second->offset;

	return strcmp(file_name(first), file_name(second)) ?: ORDER(first_at, second_at);
}

/* Returns a key that is equal for the call sites of one family. It leaves out what compilers add to
 * a function's name, as in "halo.constprop.0", "halo_" and "halo(int)". Code without symbols goes
 * by its file, but not by the program's own, which may have been renamed. */
static char *family_key(const struct run *run, const struct call_site *site)
{
	const char *caller = site->location.caller;
	size_t length = caller ? 1 + strcspn(caller + (caller[0] != '\0'), ".(") : 0;

	if (!caller)
		return g_strconcat(site->name, " in ",
				   strcmp(file_name(&site->location), run->program)
					   ? file_name(&site->location)
					   : "",
				   NULL);
	while (length > 1 && caller[length - 1] == '_')
		length--;
	return g_strdup_printf("%s from %.*s", site->name, (int)length, caller);
}

static int compare_keys(const void *a, const void *b, void *unused)
{
	return strcmp(a, b);
}

static void add_site(GTree *families, int side, const struct run *run, const struct call_site *site)
{
	g_autofree char *key = family_key(run, site);
	struct family *family = g_tree_lookup(families, key);
	double ranks = run->ranks->len;
	struct call_totals totals = {(double)site->stats.count / ranks,
				     site->stats.seconds / ranks,
				     (double)site->stats.bytes / ranks,
				     call_stats_wait_s(&site->stats) / ranks,
				     site->location,
				     1,
				     site->stats.is_estimated};

	if (!family) {
		family = g_new(struct family, 1);
		family->name = site->name;
		for (int each = 0; each < SIDES; each++)
			family->members[each] = array_new(struct call_totals);
		g_tree_insert(families, g_steal_pointer(&key), family);
	}
	g_array_append_val(family->members[side], totals);
}

/* One source location may have come from several runs and call stacks, and still counts as one
 * site. */
static void add_member(void *sum, const void *more)
{
	call_totals_add(sum, more);
	((struct call_totals *)sum)->sites = 1;
}

static bool has_same_location(const struct call_totals *a, const struct call_totals *b)
{
	return compare_locations(a, b) == 0;
}

static bool has_same_calls(const struct call_totals *a, const struct call_totals *b)
{
	return a->count == b->count && a->bytes == b->bytes;
}

/* Returns the index of the member on SIDE that matches the given call site, or -1 if none or
 * several do. */
static int find_only_match(const struct family *family, int side, const struct call_totals *totals,
			   __typeof__(has_same_location) *matches)
{
	int found = -1;

	for (unsigned i = 0; i < family->members[side]->len; i++) {
		if (matches(totals, member(family, side, i)) && found >= 0)
			return -1;
		if (matches(totals, member(family, side, i)))
			found = (int)i;
	}
	return found;
}

/* Moves the members at the indexes BEFORE and AFTER out of FAMILY, into one new element of CHANGES.
 * An index of -1 means that the side has no such call site. */
static void take_pair(struct family *family, int before, int after, GArray *changes)
{
	struct change change = {.name = family->name};
	const int indexes[SIDES] = {before, after};

	for (int side = 0; side < SIDES; side++) {
		if (indexes[side] >= 0) {
			change.totals[side] = *member(family, side, indexes[side]);
			g_array_remove_index(family->members[side], (unsigned)indexes[side]);
		}
	}
	g_array_append_val(changes, change);
}

/* Takes the pairs of members that match each other and nothing else. */
static void pair_unique_matches(struct family *family, __typeof__(has_same_location) *matches,
				GArray *changes)
{
	for (int i = (int)family->members[BEFORE]->len; i-- > 0;) {
		int partner = find_only_match(family, AFTER, member(family, BEFORE, i), matches);

		if (partner >= 0 &&
		    find_only_match(family, BEFORE, member(family, BEFORE, i), matches) == i)
			take_pair(family, i, partner, changes);
	}
}

/* Returns whether both sides are of one build, and either both or neither have source lines. Their
 * locations can then be compared. */
static bool has_same_build(const struct family *family)
{
	const struct location *first;

	if (family->members[BEFORE]->len == 0 || family->members[AFTER]->len == 0)
		return false;
	first = &member(family, BEFORE, 0)->location;
	return first->module_id &&
	       first->module_id == member(family, AFTER, 0)->location.module_id &&
	       !first->file == !member(family, AFTER, 0)->location.file;
}

/* Pairs the call sites of one family, and appends the pairs to CHANGES. Within one build, sites are
 * paired by their location. Otherwise they are paired in source order if both sides have equally
 * many; if not, first by their counts and bytes. Returns false, so that g_tree_foreach() goes
 * on. */
static int match_family(void *key, void *value, void *changes)
{
	struct family *family = value;
	GArray *before = family->members[BEFORE];
	GArray *after = family->members[AFTER];
	struct change rest = {.name = family->name};
	bool is_same_build;

	sort_and_sum(before, compare_locations, add_member);
	sort_and_sum(after, compare_locations, add_member);
	is_same_build = has_same_build(family);
	if (is_same_build || before->len != after->len)
		pair_unique_matches(family, is_same_build ? has_same_location : has_same_calls,
				    changes);
	while (!is_same_build && before->len && before->len == after->len)
		take_pair(family, 0, 0, changes);
	if (is_same_build || before->len == 0 || after->len == 0) {
		while (before->len || after->len)
			take_pair(family, before->len ? 0 : -1, before->len ? -1 : 0, changes);
		return false;
	}
	/* Nothing tells which of the remaining sites is which, but their sums can be compared. */
	for (int side = 0; side < SIDES; side++)
		for (unsigned i = 0; i < family->members[side]->len; i++)
			call_totals_add(&rest.totals[side], member(family, side, i));
	g_array_append_val(changes, rest);
	return false;
}

static int by_descending_change(const void *a, const void *b)
{
	return ORDER(fabs(change_s(b)), fabs(change_s(a)));
}

/* The families are visited in the order of their keys, so an MPI function's sites are adjacent. */
static GArray *sum_by_function(const GArray *sites)
{
	GArray *functions = array_new(struct change);

	for (unsigned i = 0; i < sites->len; i++) {
		const struct change *site = &g_array_index(sites, struct change, i);
		struct change *sum;

		if (i == 0 || site[-1].name != site->name)
			g_array_set_size(functions, functions->len + 1);
		sum = &g_array_index(functions, struct change, functions->len - 1);
		sum->name = site->name;
		for (int side = 0; side < SIDES; side++)
			call_totals_add(&sum->totals[side], &site->totals[side]);
	}
	return functions;
}

struct comparison comparison_of(const struct profile *before, const struct profile *after)
{
	g_autoptr(GTree) families = g_tree_new_full(compare_keys, NULL, g_free, family_free);
	struct comparison comparison = {{before, after}, .sites = array_new(struct change)};

	for (int side = 0; side < SIDES; side++) {
		for (unsigned r = 0; r < comparison.profiles[side]->runs->len; r++) {
			const struct run *run = comparison.profiles[side]->runs->pdata[r];

			for (unsigned i = 0; i < run->sites->len; i++)
				if (!is_init_or_finalize(run_site(run, i)->name))
					add_site(families, side, run, run_site(run, i));
		}
	}
	g_tree_foreach(families, match_family, comparison.sites);
	comparison.functions = sum_by_function(comparison.sites);
	g_array_sort(comparison.functions, by_descending_change);
	g_array_sort(comparison.sites, by_descending_change);
	return comparison;
}

void comparison_clear(struct comparison *comparison)
{
	g_clear_pointer(&comparison->functions, g_array_unref);
	g_clear_pointer(&comparison->sites, g_array_unref);
}
