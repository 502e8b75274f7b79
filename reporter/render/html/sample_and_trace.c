#include "reporter/render/html/job_options.h"

#include "reporter/analysis/flames.h"
#include "reporter/codec/json_values.h"
#include "reporter/render/text/sample_and_trace.h"

/* Anything smaller would be less than two pixels wide. */
#define DRAWN_SHARE 0.002

enum {
	LISTED_ROWS = 10,
	LISTED_MPI_FUNCTIONS = 5,
	LISTED_INSIDE = 4,
	MAX_DEPTH = 100,
	WIDE_NAME = 90,
};

static int by_depth_and_name(const void *a, const void *b)
{
	const struct flame *first = *(const struct flame *const *)a;
	const struct flame *second = *(const struct flame *const *)b;

	return ORDER(first->depth, second->depth) ?: strcmp(first->name, second->name);
}

static json_t *flames_json(const struct run *run)
{
	g_autoptr(GArray) flames = flames_of(run);
	g_autoptr(GPtrArray) drawn = g_ptr_array_new();
	g_autoptr(GArray) list = g_array_new(false, true, sizeof(double));
	/* Where the next child of each flame begins. */
	double *free_s = (double *)g_array_set_size(list, flames->len)->data;
	double all_s = flames_at(flames, 0)->total_s;
	json_t *boxes = json_array();
	unsigned depth = 0;

	for (unsigned i = 0; i < flames->len && all_s > 0; i++)
		if (flames_at(flames, i)->total_s >= DRAWN_SHARE * all_s &&
		    flames_at(flames, i)->depth < MAX_DEPTH)
			g_ptr_array_add(drawn, flames_at(flames, i));
	g_ptr_array_sort(drawn, by_depth_and_name);
	for (unsigned i = 0; i < drawn->len; i++) {
		const struct flame *flame = drawn->pdata[i];
		double left_s = free_s[flame->parent];

		free_s[flame->parent] += flame->total_s;
		free_s[flame - flames_at(flames, 0)] = left_s;
		depth = flame->depth;
		/* clang-format off */
		json_array_append_new(boxes, json_pack("{so si sf sf sf sb}",
			"name", json_taking(format_flame(flame->name)),
			"depth", (int)depth,
			"left", left_s / all_s,
			"share", flame->total_s / all_s,
			"seconds", flame->total_s,
			"is_in_mpi", flame->is_in_mpi));
		/* clang-format on */
	}
	return json_pack("{so si}", "boxes", boxes, "levels", (int)depth + 1);
}

static json_t *spot_json(struct text_buffer *out, const struct stacks *stacks,
			 const struct hot_spot *spot)
{
	/* clang-format off */
	return json_pack("{ss ss sf so sf sf si}",
		"name", spot->location.file ? keep(out, format_location(&spot->location, WIDE_NAME))
					 : hot_spot_name(out, spot, WIDE_NAME),
		"module", spot->location.module ? basename(spot->location.module) : "",
		"seconds", spot->seconds,
		"share", real_or_null(spot->seconds / stacks_sampled_s(stacks)),
		"least", hot_spot_least_s(spot, stacks),
		"most", spot->of_rank.max,
		"most_rank", (int)spot->of_rank.max_rank);
	/* clang-format on */
}

/* Of those within the MPI function INSIDE, or of those outside MPI. */
static json_t *spots_json(struct text_buffer *out, const struct stacks *stacks, const GArray *spots,
			  const char *inside, size_t limit)
{
	json_t *rows = json_array();

	for (unsigned i = 0; i < spots->len && json_array_size(rows) < limit; i++)
		if (hot_spots_at(spots, i)->inside == inside)
			json_array_append_new(rows, spot_json(out, stacks, hot_spots_at(spots, i)));
	return rows;
}

static json_t *inside_json(struct text_buffer *out, const struct stacks *stacks, size_t times)
{
	g_autoptr(GArray) calls = hot_spots_by_mpi_function(stacks);
	json_t *list = json_array();

	for (unsigned i = 0; i < MIN(calls->len, times * LISTED_MPI_FUNCTIONS); i++) {
		const struct hot_spot *call = hot_spots_at(calls, i);

		/* clang-format off */
		json_array_append_new(list, json_pack("{ss sf so so}",
			"call", call->inside,
			"seconds", call->seconds,
			"share", real_or_null(call->seconds / stacks_sampled_s(stacks)),
			"rows", spots_json(out, stacks, stacks->functions, call->inside,
					   times * LISTED_INSIDE)));
		/* clang-format on */
	}
	return list;
}

static json_t *table_json(const char *title, json_t *rows)
{
	return json_pack("{ss sb so}", "title", title, "has_rows", json_array_size(rows) > 0,
			 "rows", rows);
}

json_t *job_options_samples(const struct run *run, bool everything)
{
	const struct stacks *stacks = run->stacks;
	size_t times = everything ? 10 : 1;
	struct text_buffer out;
	json_t *object;

	if (!stacks)
		return json_null();
	out = text_buffer_new(false);
	/* clang-format off */
	object = json_pack("{ss so s[oo] so}",
		"note", sample_notes(&out, run),
		"flames", flames_json(run),
		"tables",
			table_json("Function", spots_json(&out, stacks, stacks->functions, NULL,
							  times * LISTED_ROWS)),
			table_json("Line", spots_json(&out, stacks, stacks->lines, NULL,
						      times * LISTED_ROWS)),
		"inside", inside_json(&out, stacks, times));
	/* clang-format on */
	g_free(text_buffer_finish(&out));
	return object;
}

json_t *job_options_trace(const struct run *run, bool everything)
{
	struct text_buffer out;
	json_t *rows;
	json_t *object;

	if (!run->trace)
		return json_null();
	rows = json_array();
	for (unsigned i = 0; i < run->trace->late_senders->len && (everything || i < LISTED_ROWS);
	     i++) {
		const struct late_sender *site = trace_late_sender(run->trace, i);

		/* clang-format off */
		json_array_append_new(rows, json_pack("{ss so sI sf sf si}",
			"name", site->name,
			"where", json_taking(format_location(&site->location, WIDE_NAME)),
			"count", (json_int_t)site->count,
			"seconds", site->seconds,
			"lost", site->late_s,
			"late_rank", (int)site->late_rank));
		/* clang-format on */
	}
	out = text_buffer_new(false);
	object = joined(table_json("Late senders", rows),
			json_pack("{ss}", "note", trace_notes(&out, run)));
	g_free(text_buffer_finish(&out));
	return object;
}
