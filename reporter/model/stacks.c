#include "reporter/model/stacks.h"

#include "reporter/model/hot_spots.h"
#include "reporter/util/pairs.h"

static void start_tree(struct stacks *stacks)
{
	stacks->branches = array_new(struct branch);
	stacks->branch_by_key = pair_table_new();
	g_array_append_vals(stacks->branches, &(struct branch){.frame = NO_FRAME}, 1);
}

struct stacks *stacks_new(void)
{
	struct stacks *stacks = g_new0(struct stacks, 1);

	start_tree(stacks);
	stacks->leaves = array_new(struct leaf);
	stacks->functions = hot_spots_new();
	stacks->lines = hot_spots_new();
	return stacks;
}

void stacks_free(struct stacks *stacks)
{
	g_array_unref(stacks->branches);
	g_hash_table_unref(stacks->branch_by_key);
	g_clear_pointer(&stacks->leaves, g_array_unref);
	g_array_unref(stacks->functions);
	g_array_unref(stacks->lines);
	g_free(stacks);
}

uint32_t stacks_add(struct stacks *stacks, uint32_t parent, uint32_t frame, double seconds)
{
	uint32_t index =
		pair_table_number(stacks->branch_by_key, parent, frame, stacks->branches->len);

	if (index == stacks->branches->len)
		g_array_append_vals(stacks->branches, &(struct branch){parent, frame, 0}, 1);
	stacks_branch(stacks, index)->seconds += seconds;
	return index;
}

static void merge_leaves(struct stacks *sum, const struct stacks *more, const uint32_t *numbers)
{
	if (!more->leaves)
		g_clear_pointer(&sum->leaves, g_array_unref);
	for (unsigned i = 0; sum->leaves && i < more->leaves->len; i++) {
		struct leaf leaf = *stacks_leaf(more, i);

		leaf.frame = numbers[leaf.frame];
		leaf.inside = leaf.inside == NO_FRAME ? NO_FRAME : numbers[leaf.inside];
		g_array_append_val(sum->leaves, leaf);
	}
}

void stacks_merge(struct stacks *sum, const struct stacks *more, const uint32_t *numbers)
{
	uint32_t *indexes = g_new(uint32_t, more->branches->len);

	indexes[0] = 0;
	for (unsigned i = 1; i < more->branches->len; i++) {
		const struct branch *branch = stacks_branch(more, i);

		indexes[i] = stacks_add(sum, indexes[branch->parent], numbers[branch->frame],
					branch->seconds);
	}
	g_free(indexes);
	fields_merge(&stacks_record, sum, more, false);
	merge_leaves(sum, more, numbers);
	hot_spots_add(sum->functions, more->functions);
	hot_spots_add(sum->lines, more->lines);
}

double stacks_sampled_s(const struct stacks *stacks)
{
	double seconds = 0;

	for (unsigned i = 0; i < stacks->branches->len; i++)
		seconds += stacks_branch(stacks, i)->seconds;
	return seconds;
}

/* Returns the inclusive time of each branch: its own, and that of all that it calls. */
static GArray *totals_of(const struct stacks *stacks)
{
	GArray *totals = array_of_zeros(double, stacks->branches->len);

	for (unsigned i = stacks->branches->len; i-- > 1;) {
		g_array_index(totals, double, i) += stacks_branch(stacks, i)->seconds;
		g_array_index(totals, double, stacks_branch(stacks, i)->parent) +=
			g_array_index(totals, double, i);
	}
	return totals;
}

static int by_descending_value(const void *a, const void *b)
{
	return ORDER(*(const double *)b, *(const double *)a);
}

/* Keeps at most KEPT_COUNT branches, those with the most inclusive time. Each of them gets one
 * child with SMALL_FRAME for the children that it loses, so the result may be twice as large. */
static void prune(struct stacks *stacks, uint32_t small_frame, unsigned kept_count)
{
	g_autoptr(GArray) totals = totals_of(stacks);
	g_autoptr(GArray) sorted = array_copy(totals);
	g_autoptr(GArray) old = stacks->branches;
	uint32_t *indexes = g_new(uint32_t, old->len);

	g_array_sort(sorted, by_descending_value);
	g_hash_table_unref(stacks->branch_by_key);
	start_tree(stacks);
	indexes[0] = 0;
	for (unsigned i = 1; i < old->len; i++) {
		const struct branch *branch = &g_array_index(old, struct branch, i);
		uint32_t parent = indexes[branch->parent];
		double total_s = g_array_index(totals, double, i);

		indexes[i] = NO_FRAME;
		if (parent != NO_FRAME && total_s > g_array_index(sorted, double, kept_count))
			indexes[i] = stacks_add(stacks, parent, branch->frame, branch->seconds);
		else if (parent != NO_FRAME)
			stacks_add(stacks, parent, small_frame, total_s);
	}
	g_free(indexes);
}

void stacks_limit(struct stacks *stacks, struct frames *frames, unsigned max_branches,
		  unsigned max_leaves)
{
	if (stacks->leaves && stacks->leaves->len > max_leaves)
		g_clear_pointer(&stacks->leaves, g_array_unref);
	if (stacks->branches->len > max_branches)
		prune(stacks, frames_add(frames, g_intern_string(FRAME_SMALL), NULL),
		      max_branches / 2);
}
