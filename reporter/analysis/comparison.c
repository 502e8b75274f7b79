/* A rebuild moves lines and addresses, but seldom a call out of its function. So sites are matched
 * only within a family: the calls of one MPI function from one function of the program. */
#include "reporter/analysis/comparison.h"

#include <math.h>
#include <string.h>

struct family {
	const char *name;
	GArray *members[SIDES]; /* of struct amount, each of one site */
};

#define member(family, side, index) (&g_array_index((family)->members[side], struct amount, index))

static void family_free(void *data)
{
	struct family *family = data;

	g_array_unref(family->members[BEFORE]);
	g_array_unref(family->members[AFTER]);
	g_free(family);
}

static void amount_add(struct amount *sum, const struct amount *more)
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
	const struct location *first = &((const struct amount *)a)->location;
	const struct location *second = &((const struct amount *)b)->location;
	uint64_t first_at = first->file ? first->line : first->offset;
	uint64_t second_at = second->file ? second->line : second->offset;
	int order = strcmp(file_name(first), file_name(second));

	return order ? order : (first_at > second_at) - (first_at < second_at);
}

/* Without what compilers add to a name, as in "halo.constprop.0", "halo_" and "halo(int)". A
 * program without symbols may have been renamed. */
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
	struct amount amount = {(double)site->stats.count / ranks,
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
			family->members[each] = g_array_new(false, false, sizeof(struct amount));
		g_tree_insert(families, g_steal_pointer(&key), family);
	}
	g_array_append_val(family->members[side], amount);
}

/* A place may have come from several runs and stacks. */
static void add_member(void *sum, const void *more)
{
	amount_add(sum, more);
	((struct amount *)sum)->sites = 1;
}

static bool has_same_location(const struct amount *a, const struct amount *b)
{
	return compare_locations(a, b) == 0;
}

static bool has_same_calls(const struct amount *a, const struct amount *b)
{
	return a->count == b->count && a->bytes == b->bytes;
}

/* The one member of that SIDE which is LIKE the amount, or -1 if there are none or several. */
static int find_only(const struct family *family, int side, const struct amount *amount,
		     __typeof__(has_same_location) *like)
{
	int found = -1;

	for (unsigned i = 0; i < family->members[side]->len; i++) {
		if (like(amount, member(family, side, i)) && found >= 0)
			return -1;
		if (like(amount, member(family, side, i)))
			found = (int)i;
	}
	return found;
}

/* Either index may be -1. */
static void take_pair(struct family *family, int before, int after, GArray *changes)
{
	struct change change = {.name = family->name};
	const int indexes[SIDES] = {before, after};

	for (int side = 0; side < SIDES; side++) {
		if (indexes[side] >= 0) {
			change.amounts[side] = *member(family, side, indexes[side]);
			g_array_remove_index(family->members[side], (unsigned)indexes[side]);
		}
	}
	g_array_append_val(changes, change);
}

static void pair_like(struct family *family, __typeof__(has_same_location) *like, GArray *changes)
{
	for (int i = (int)family->members[BEFORE]->len; i-- > 0;) {
		int partner = find_only(family, AFTER, member(family, BEFORE, i), like);

		if (partner >= 0 && find_only(family, BEFORE, member(family, BEFORE, i), like) == i)
			take_pair(family, i, partner, changes);
	}
}

static bool is_of_one_build(const struct family *family)
{
	const struct location *first;

	if (family->members[BEFORE]->len == 0 || family->members[AFTER]->len == 0)
		return false;
	first = &member(family, BEFORE, 0)->location;
	return first->module_id &&
	       first->module_id == member(family, AFTER, 0)->location.module_id &&
	       !first->file == !member(family, AFTER, 0)->location.file;
}

static int match_family(void *key, void *value, void *changes)
{
	struct family *family = value;
	GArray *before = family->members[BEFORE];
	GArray *after = family->members[AFTER];
	struct change rest = {.name = family->name};
	bool is_exact;

	sort_and_join(before, compare_locations, add_member);
	sort_and_join(after, compare_locations, add_member);
	is_exact = is_of_one_build(family);
	if (is_exact || before->len != after->len)
		pair_like(family, is_exact ? has_same_location : has_same_calls, changes);
	while (!is_exact && before->len && before->len == after->len)
		take_pair(family, 0, 0, changes);
	if (is_exact || before->len == 0 || after->len == 0) {
		while (before->len || after->len)
			take_pair(family, before->len ? 0 : -1, before->len ? -1 : 0, changes);
		return false;
	}
	/* Nothing tells which is which, but their sums can be compared. */
	for (int side = 0; side < SIDES; side++)
		for (unsigned i = 0; i < family->members[side]->len; i++)
			amount_add(&rest.amounts[side], member(family, side, i));
	g_array_append_val(changes, rest);
	return false;
}

static int by_falling_change(const void *a, const void *b)
{
	return (fabs(change_s(a)) < fabs(change_s(b))) - (fabs(change_s(a)) > fabs(change_s(b)));
}

/* The families come by name, so a function's sites are together. */
static GArray *sum_by_function(const GArray *sites)
{
	GArray *functions = g_array_new(false, true, sizeof(struct change));

	for (unsigned i = 0; i < sites->len; i++) {
		const struct change *site = &g_array_index(sites, struct change, i);
		struct change *sum;

		if (i == 0 || site[-1].name != site->name)
			g_array_set_size(functions, functions->len + 1);
		sum = &g_array_index(functions, struct change, functions->len - 1);
		sum->name = site->name;
		for (int side = 0; side < SIDES; side++)
			amount_add(&sum->amounts[side], &site->amounts[side]);
	}
	return functions;
}

struct comparison comparison_of(const struct profile *before, const struct profile *after)
{
	g_autoptr(GTree) families = g_tree_new_full(compare_keys, NULL, g_free, family_free);
	struct comparison comparison = {{before, after},
					.sites = g_array_new(false, false, sizeof(struct change))};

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
	g_array_sort(comparison.functions, by_falling_change);
	g_array_sort(comparison.sites, by_falling_change);
	return comparison;
}

void comparison_clear(struct comparison *comparison)
{
	g_clear_pointer(&comparison->functions, g_array_unref);
	g_clear_pointer(&comparison->sites, g_array_unref);
}
