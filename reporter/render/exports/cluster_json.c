#include "reporter/render/exports/cluster_json.h"

#include "reporter/codec/json_values.h"
#include "reporter/render/cluster_columns.h"
#include "reporter/render/exports/json_stream.h"

json_t *cluster_json_heading(struct period period, const uint64_t comments[COMMENT_COUNT])
{
	/* clang-format off */
	return json_pack("{sI sI s{sI sI}}",
			 "start_time", (json_int_t)period.start_unix_s,
			 "end_time", (json_int_t)period.end_unix_s,
			 "skipped",
			 "foreign", (json_int_t)comments[COMMENT_FOREIGN],
			 "damaged", (json_int_t)comments[COMMENT_DAMAGED]);
	/* clang-format on */
}

json_t *cluster_json_totals(const struct cluster_stats *stats)
{
	g_autoptr(GArray) libraries = cluster_stats_libraries(stats);
	double core_s = cluster_stats_core_s(stats);
	json_t *coverage = json_object();
	json_t *totals = json_object();

	for (int i = 0; i < COVERAGE_COUNT; i++)
		json_object_set_new(
			coverage, coverage_name(i),
			real_or_null(core_s > 0 ? stats->covered_core_s[i] / core_s : NAN));
	for (int kind = 0; kind < KIND_COUNT; kind++) {
		struct group total = cluster_stats_total(stats, kind);

		json_object_set_new(totals, job_kind_name(kind),
				    columns_row_json(group_columns, &total));
	}
	/* clang-format off */
	return joined(cluster_json_heading(stats->period, stats->comments),
		      json_pack("{ss? sI sf so so so so}",
				"cluster", stats->cluster,
				"jobs", (json_int_t)stats->jobs,
				"core_hours", core_s / 3600,
				"coverage", coverage,
				"libraries", named_shares_json((void *)libraries->data, libraries->len),
				"totals", totals,
				"worst_jobs", columns_json(job_columns, stats->worst, UINT_MAX)));
	/* clang-format on */
}

/* Only one row is built at a time, because a long list would take gigabytes as a tree. */
static void print_rows(struct json_stream *json, const char *key, const struct column columns[],
		       const GArray *rows)
{
	size_t row_bytes = g_array_get_element_size((GArray *)rows);

	stream_open(json, key, '[');
	for (unsigned i = 0; i < rows->len; i++) {
		json_auto_t *row = columns_row_json(columns, rows->data + i * row_bytes);

		stream_new_line(json);
		stream_value(json, NULL, row);
	}
	stream_close_to(json, json->depth - 1);
}

/* Opens the document's object, and gives it the members of FIRST_LINE. */
static void begin_document(struct json_stream *json, const json_t *first_line)
{
	json_t *object = (json_t *)first_line; /* Jansson's iterators do not take a const object */

	stream_open(json, NULL, '{');
	for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
		stream_value(json, json_object_iter_key(at), json_object_iter_value(at));
	stream_new_line(json);
}

void cluster_json_print(FILE *to, const struct cluster_stats *stats, enum grouping grouping,
			GArray *const groups[KIND_COUNT])
{
	json_auto_t *totals = joined(json_pack("{ss}", "by", grouping_name(grouping)),
				     cluster_json_totals(stats));
	struct json_stream json = {.to = to};

	begin_document(&json, totals);
	print_rows(&json, "groups", group_columns, groups[KIND_COMPLETE]);
	stream_new_line(&json);
	stream_open(&json, "apart", '{');
	for (int kind = KIND_COMPLETE + 1; kind < KIND_COUNT; kind++) {
		print_rows(&json, job_kind_name(kind), group_columns, groups[kind]);
		stream_new_line(&json);
	}
	stream_close_to(&json, 0);
}

void cluster_json_print_rows(FILE *to, const json_t *heading, const char *key,
			     const struct column columns[], const GArray *rows)
{
	struct json_stream json = {.to = to};

	begin_document(&json, heading);
	print_rows(&json, key, columns, rows);
	stream_close_to(&json, 0);
}
