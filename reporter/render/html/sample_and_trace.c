#include "reporter/render/html/sample_and_trace.h"

#include "reporter/analysis/flame_graph.h"
#include "reporter/codec/json_values.h"
#include "reporter/render/html/layout.h"
#include "reporter/render/text/sample_report.h"
#include "reporter/render/text/trace_report.h"

/* A box of the flame graph with a smaller share would be less than two pixels wide. */
#define DRAWN_SHARE 0.002

enum {
	LISTED_ROWS = 10,
	LISTED_MPI_FUNCTIONS = 5,
	LISTED_INSIDE = 4,    /* hot spots within each of those functions */
	ALL_ROWS_FACTOR = 10, /* by which --all lengthens the tables of hot spots */
	MAX_DEPTH = 100,      /* of the flame graph */
};

static int by_depth_and_name(const void *a, const void *b)
{
	const struct flame_box *first = *(const struct flame_box *const *)a;
	const struct flame_box *second = *(const struct flame_box *const *)b;

	return ORDER(first->depth, second->depth) ?: strcmp(first->name, second->name);
}

static json_t *flames_json(const struct run *run)
{
	g_autoptr(GArray) flames = flame_graph_of(run);
	g_autoptr(GPtrArray) drawn = g_ptr_array_new();
	g_autoptr(GArray) edges = array_new(double);
	/* For each box, the left edge of the next callee that is drawn below it. */
	double *next_left_s = (double *)g_array_set_size(edges, flames->len)->data;
	double all_s = flame_box_at(flames, 0)->total_s;
	json_t *boxes = json_array();
	unsigned depth = 0;

	for (unsigned i = 0; i < flames->len && all_s > 0; i++)
		if (flame_box_at(flames, i)->total_s >= DRAWN_SHARE * all_s &&
		    flame_box_at(flames, i)->depth < MAX_DEPTH)
			g_ptr_array_add(drawn, flame_box_at(flames, i));
	g_ptr_array_sort(drawn, by_depth_and_name);
	pointers_for_each(const struct flame_box, flame, drawn) {
		double left_s = next_left_s[flame->parent];

		next_left_s[flame->parent] += flame->total_s;
		next_left_s[flame - flame_box_at(flames, 0)] = left_s;
		depth = flame->depth;
		/* clang-format off */
		json_array_append_new(boxes, json_pack("{so si sf sf sf sb}",
			"name", json_string_take(format_flame(flame->name)),
			"depth", (int)depth,
			"left", left_s / all_s,
			"share", flame->total_s / all_s,
			"seconds", flame->total_s,
			"is_in_mpi", flame->is_in_mpi));
		/* clang-format on */
	}
	return json_pack("{so si}", "boxes", boxes, "levels", (int)depth + 1);
}

static json_t *spot_json(const struct stacks *stacks, const struct hot_spot *spot)
{
	g_autofree char *name = spot->location.file
					? format_location(&spot->location, HTML_LOCATION_WIDTH)
					: format_hot_spot(spot, HTML_LOCATION_WIDTH);

	/* clang-format off */
	return json_pack("{ss ss sf so sf sf si}",
		"name", name,
		"module", spot->location.module ? basename(spot->location.module) : "",
		"seconds", spot->seconds,
		"share", real_or_null(spot->seconds / stacks_sampled_s(stacks)),
		"min", hot_spot_min_s(spot, stacks),
		"max", spot->of_rank.max,
		"max_rank", (int)spot->of_rank.max_rank);
	/* clang-format on */
}

/* Returns the first LIMIT of the SPOTS that lie within the MPI function INSIDE or, if that is NULL,
 * outside MPI. */
static json_t *spots_json(const struct stacks *stacks, const GArray *spots, const char *inside,
			  size_t limit)
{
	json_t *rows = json_array();

	for (unsigned i = 0; i < spots->len && json_array_size(rows) < limit; i++)
		if (hot_spots_at(spots, i)->inside == inside)
			json_array_append_new(rows, spot_json(stacks, hot_spots_at(spots, i)));
	return rows;
}

static json_t *inside_json(const struct stacks *stacks, size_t row_factor)
{
	g_autoptr(GArray) calls = sample_report_by_mpi_function(stacks);
	json_t *list = json_array();

	for (unsigned i = 0; i < MIN(calls->len, row_factor * LISTED_MPI_FUNCTIONS); i++) {
		const struct hot_spot *call = hot_spots_at(calls, i);

		/* clang-format off */
		json_array_append_new(list, json_pack("{ss sf so so}",
			"call", call->inside,
			"seconds", call->seconds,
			"share", real_or_null(call->seconds / stacks_sampled_s(stacks)),
			"rows", spots_json(stacks, stacks->functions, call->inside,
					   row_factor * LISTED_INSIDE)));
		/* clang-format on */
	}
	return list;
}

static json_t *table_json(const char *title, json_t *rows)
{
	return json_pack("{ss sb so}", "title", title, "has_rows", json_array_size(rows) > 0,
			 "rows", rows);
}

json_t *sample_values(const struct run *run, bool shows_all)
{
	const struct stacks *stacks = run->stacks;
	size_t row_factor = shows_all ? ALL_ROWS_FACTOR : 1;
	size_t limit = row_factor * LISTED_ROWS;

	if (!stacks)
		return json_null();
	/* clang-format off */
	return json_pack("{so so s[oo] so}",
		"note", json_string_take(sample_report_notes(stacks)),
		"flames", flames_json(run),
		"tables",
			table_json("Function", spots_json(stacks, stacks->functions, NULL, limit)),
			table_json("Line", spots_json(stacks, stacks->lines, NULL, limit)),
		"inside", inside_json(stacks, row_factor));
	/* clang-format on */
}

json_t *trace_values(const struct run *run, bool shows_all)
{
	struct text_buffer out;
	json_t *rows;
	json_t *note;

	if (!run->trace)
		return json_null();
	rows = json_array();
	for (unsigned i = 0; i < run->trace->late_senders->len && (shows_all || i < LISTED_ROWS);
	     i++) {
		const struct late_sender *site = trace_late_sender(run->trace, i);

		/* clang-format off */
		json_array_append_new(rows, json_pack("{ss so sI sf sf si}",
			"name", site->name,
			"where", json_string_take(format_location(&site->location, HTML_LOCATION_WIDTH)),
			"count", (json_int_t)site->count,
			"seconds", site->seconds,
			"lost", site->late_s,
			"late_rank", (int)site->late_rank));
		/* clang-format on */
	}
	out = text_buffer_new(false);
	note = json_pack("{ss}", "note", trace_report_notes(&out, run));
	g_free(text_buffer_finish(&out));
	return joined(table_json("Late senders", rows), note);
}
