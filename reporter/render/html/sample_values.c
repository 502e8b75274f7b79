/* The flame graph and the hot spots of a run with the job option `sample`. */
#include "reporter/analysis/flame_graph.h"
#include "reporter/render/html/run_values.h"
#include "reporter/render/text/sample_report.h"

/* A box with a smaller share is under two pixels wide, and shows only in a zoomed view. */
#define VISIBLE_SHARE 0.002

enum {
	LISTED_ROWS = 50,
	LISTED_MPI_FUNCTIONS = 5,
	LISTED_INSIDE = 5,    /* hot spots within each of those functions */
	ALL_ROWS_FACTOR = 10, /* by which --all lengthens the tables */
	MAX_DEPTH = 100,
	MAX_BOXES = 2500,
};

/* Where the boxes of a flame graph start, by their index. */
struct layout {
	const struct flame_box *root;
	const double *left_s;
};

/* No box is wider than its parent, which is the earlier in the array. So the parent sorts first. */
static int by_descending_width(const void *a, const void *b)
{
	const struct flame_box *first = *(const struct flame_box *const *)a;
	const struct flame_box *second = *(const struct flame_box *const *)b;

	return ORDER(second->total_s, first->total_s) ?: ORDER(first, second);
}

static int by_depth_and_name(const void *a, const void *b)
{
	const struct flame_box *first = *(const struct flame_box *const *)a;
	const struct flame_box *second = *(const struct flame_box *const *)b;

	return ORDER(first->depth, second->depth) ?: strcmp(first->name, second->name);
}

static int by_depth_and_place(const void *a, const void *b, void *places)
{
	const struct flame_box *first = *(const struct flame_box *const *)a;
	const struct flame_box *second = *(const struct flame_box *const *)b;
	const struct layout *layout = places;

	return ORDER(first->depth, second->depth)
		       ?: ORDER(layout->left_s[first - layout->root],
				layout->left_s[second - layout->root]);
}

/* The label starts with the function's own name, since the box may cut off its end. */
static void add_box(json_t *boxes, const struct flame_box *flame, const struct layout *layout)
{
	g_autofree char *name = format_flame(flame->name);
	g_autofree char *scope = NULL;
	double share = flame->total_s / layout->root->total_s;
	json_t *box = add_object(boxes);

	put_value(box, "name", json_string_take(format_tail(name, 2L * HTML_LOCATION_WIDTH)));
	put_value(box, "label", json_string_take(format_unqualified(name, &scope)));
	put_text(box, "scope", scope);
	put_number(box, "depth", flame->depth);
	put_number(box, "left", layout->left_s[flame - layout->root] / layout->root->total_s);
	put_number(box, "share", share);
	put_number(box, "seconds", flame->total_s);
	put_flag(box, "is_in_mpi", flame->is_in_mpi);
	put_flag(box, "is_narrow", share < VISIBLE_SHARE);
}

static void put_flames(json_t *values, const struct run *run)
{
	g_autoptr(GArray) flames = flame_graph_of(run);
	g_autoptr(GPtrArray) drawn = g_ptr_array_new();
	g_autofree double *left_s = g_new0(double, flames->len);
	/* For each box, how much of its width the callees that have been placed take. */
	g_autoptr(GArray) taken = array_of_zeros(double, flames->len);
	double *taken_s = (double *)taken->data;
	struct layout layout = {flame_box_at(flames, 0), left_s};
	json_t *boxes = put_list(values, "boxes");
	unsigned depth = 0;

	array_for_each(struct flame_box, flame, flames)
		if (flame->total_s > 0 && flame->depth < MAX_DEPTH)
			g_ptr_array_add(drawn, flame);
	g_ptr_array_sort(drawn, by_descending_width);
	g_ptr_array_set_size(drawn, (int)MIN(drawn->len, MAX_BOXES));
	g_ptr_array_sort(drawn, by_depth_and_name);
	pointers_for_each(const struct flame_box, flame, drawn) {
		left_s[flame - layout.root] = left_s[flame->parent] + taken_s[flame->parent];
		taken_s[flame->parent] += flame->depth ? flame->total_s : 0;
		if (flame->total_s >= VISIBLE_SHARE * layout.root->total_s)
			depth = flame->depth;
	}
	g_ptr_array_sort_with_data(drawn, by_depth_and_place, &layout);
	pointers_for_each(const struct flame_box, flame, drawn)
		add_box(boxes, flame, &layout);
	put_flag(values, "has_boxes", drawn->len > 0);
	put_number(values, "levels", depth + 1);
}

static void add_spot(json_t *rows, const struct stacks *stacks, const struct hot_spot *spot,
		     double whole_s)
{
	json_t *row = add_object(rows);

	put_value(row, "name",
		  spot->location.file
			  ? location_json(&spot->location)
			  : json_string_take(format_hot_spot(spot, HTML_LOCATION_WIDTH)));
	put_text(row, "module", spot->location.module ? basename(spot->location.module) : "");
	put_number(row, "seconds", spot->seconds);
	put_number(row, "share", spot->seconds / whole_s);
	put_number(row, "min", hot_spot_min_s(spot, stacks));
	put_number(row, "max", spot->of_rank.max);
	put_number(row, "max_rank", spot->of_rank.max_rank);
}

/* Adds a table to TABLES, with the first LIMIT of the SPOTS that lie where WHOLE does: inside an
 * MPI function or outside all. Its shares are of the time of WHOLE. */
static json_t *add_table(json_t *tables, const struct stacks *stacks, const GArray *spots,
			 const struct hot_spot *whole, size_t limit)
{
	json_t *table = add_object(tables);
	json_t *rows = put_list(table, "rows");

	for (unsigned i = 0; i < spots->len && json_array_size(rows) < limit; i++)
		if (hot_spots_at(spots, i)->inside == whole->inside)
			add_spot(rows, stacks, hot_spots_at(spots, i), whole->seconds);
	put_flag(table, "has_rows", json_array_size(rows) > 0);
	put_text(table, "call", whole->inside);
	put_number(table, "seconds", whole->seconds);
	return table;
}

json_t *sample_values(const struct run *run, bool shows_all)
{
	const struct stacks *stacks = run->stacks;
	g_autoptr(GArray) calls = stacks ? sample_report_by_mpi_function(stacks) : NULL;
	struct hot_spot outside = {.seconds = stacks ? stacks_sampled_s(stacks) : 0};
	size_t factor = shows_all ? ALL_ROWS_FACTOR : 1;
	json_t *values, *tables, *inside;

	if (!stacks)
		return json_null();
	values = json_pack("{so}", "note", json_string_take(sample_report_notes(stacks)));
	put_flames(values, run);
	tables = put_list(values, "tables");
	put_text(add_table(tables, stacks, stacks->functions, &outside, factor * LISTED_ROWS),
		 "title", "Function");
	put_text(add_table(tables, stacks, stacks->lines, &outside, factor * LISTED_ROWS), "title",
		 "Line");
	inside = put_list(values, "inside");
	for (unsigned i = 0; i < MIN(calls->len, factor * LISTED_MPI_FUNCTIONS); i++)
		add_table(inside, stacks, stacks->functions, hot_spots_at(calls, i),
			  factor * LISTED_INSIDE);
	return values;
}
