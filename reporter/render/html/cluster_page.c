#include "reporter/render/html/cluster_page.h"

#include "reporter/codec/json_values.h"
#include "reporter/render/cluster_columns.h"
#include "reporter/render/exports/cluster_json.h"
#include "reporter/render/html/layout.h"
#include "reporter/render/html/template.h"
#include "reporter/render/text/cluster_text.h"

enum {
	DAY_S = 24 * 3600,
	MAX_DAYS = 35,	  /* for a longer period, the trend is by week */
	RANKED_ROWS = 10, /* by default, in a table of jobs with complete profiles */
	APART_ROWS = 5,	  /* by default, in a table of another kind of job, which is ranked apart */
};

/* Returns the largest positive number that one of the ROWS has under KEY, or NAN if none has. */
static double max_of_key(const json_t *rows, const char *key)
{
	double max = 0;

	for (size_t i = 0; i < json_array_size(rows); i++)
		max = fmax(max, json_number_value(json_object_get(json_array_get(rows, i), key)));
	return max > 0 ? max : NAN;
}

static json_t *table_json(const struct cluster_stats *stats, enum grouping grouping,
			  enum job_kind kind, int top)
{
	g_autoptr(GArray) groups = cluster_stats_groups(stats, grouping, kind);
	int usual = kind == KIND_COMPLETE ? RANKED_ROWS : APART_ROWS;
	unsigned limit = (unsigned)(top < 0 ? usual : top);
	json_t *rows = columns_json(group_columns, groups, limit ? limit : UINT_MAX);

	/* clang-format off */
	return json_pack("{ss ss sb sb sI so so}",
			 "by", grouping_name(grouping),
			 "title", cluster_text_kind_title(kind),
			 "is_rated", kind < KIND_UNRATED,
			 "is_measured", kind <= KIND_UNRATED,
			 "more", (json_int_t)(groups->len - json_array_size(rows)),
			 "max_wasted", real_or_null(max_of_key(rows, "wasted_core_hours")),
			 "rows", rows);
	/* clang-format on */
}

static json_t *group_json(const struct cluster_stats *stats, enum grouping grouping,
			  const char *name)
{
	struct group group = cluster_stats_group(stats, grouping, name, KIND_COMPLETE);

	return columns_row_json(group_columns, &group);
}

/* Returns the charts over time, with a column for each day or week, even one without jobs. */
static json_t *trend_json(const struct cluster_stats *stats)
{
	double span_s = stats->last_end_unix_s - stats->first_end_unix_s;
	enum grouping grouping = span_s > (double)MAX_DAYS * DAY_S ? BY_WEEK : BY_DAY;
	json_t *columns = json_array();
	const char *previous = NULL;
	unsigned count;

	/* The steps are half days, so as not to skip a day of 23 hours when the clocks change. */
	for (int half = 0; half <= (int)(2 * span_s / DAY_S) + 1; half++) {
		const char *name = cluster_stats_time_name(
			grouping,
			MIN(stats->first_end_unix_s + half * 0.5 * DAY_S, stats->last_end_unix_s));

		if (name != previous)
			json_array_append_new(columns, group_json(stats, grouping, name));
		previous = name;
	}
	count = (unsigned)json_array_size(columns);
	for (unsigned i = 0; i < count; i++)
		if (column_has_label(i, count))
			json_object_set_new(json_array_get(columns, i), "has_label", json_true());
	/* clang-format off */
	return json_pack("{ss so so}",
			 "by", grouping_name(grouping),
			 "max", real_or_null(max_of_key(columns, "measured_core_hours")),
			 "columns", columns);
	/* clang-format on */
}

/* Returns a bubble for each band of efficiency that has jobs. Its area shows their core time. */
static json_t *bubbles_json(const double held_core_s[EFFICIENCY_BANDS], double max_core_s)
{
	json_t *bubbles = json_array();

	for (int band = 0; band < EFFICIENCY_BANDS; band++) {
		if (held_core_s[band] <= 0)
			continue;
		/* clang-format off */
		json_array_append_new(bubbles, json_pack("{sf sf sf sf}",
			"low", (double)band / EFFICIENCY_BANDS,
			"high", (double)(band + 1) / EFFICIENCY_BANDS,
			"hours", held_core_s[band] / 3600,
			"diameter", sqrt(held_core_s[band] / max_core_s)));
		/* clang-format on */
	}
	return bubbles;
}

/* Returns the chart of efficiency against job size. It has a column for each power of two CPUs,
 * from the smallest to the largest that has a job with a complete profile. */
static json_t *sizes_json(const struct cluster_stats *stats)
{
	json_t *columns = json_array();
	unsigned first = JOB_SIZE_CLASSES;
	unsigned last = 0;
	double max_core_s = 0;

	for (unsigned size = 0; size < JOB_SIZE_CLASSES; size++) {
		for (int band = 0; band < EFFICIENCY_BANDS; band++) {
			if (stats->held_core_s[size][band] <= 0)
				continue;
			max_core_s = MAX(max_core_s, stats->held_core_s[size][band]);
			first = MIN(first, size);
			last = size;
		}
	}
	for (unsigned size = first; size <= last; size++) {
		g_autofree char *label = size < 10 ? g_strdup_printf("%u", 1U << size)
						   : g_strdup_printf("%uk", 1U << (size - 10));

		json_array_append_new(
			columns,
			joined(group_json(stats, BY_SIZE, cluster_stats_size_name(size)),
			       json_pack("{ss so}", "label", label, "bubbles",
					 bubbles_json(stats->held_core_s[size], max_core_s))));
	}
	return columns;
}

static json_t *skipped_json(const json_t *heading)
{
	const json_t *skipped = json_object_get(heading, "skipped");

	return json_pack("{sb}", "has_skipped",
			 json_integer_value(json_object_get(skipped, "foreign")) ||
				 json_integer_value(json_object_get(skipped, "damaged")));
}

void cluster_page_print(FILE *to, const struct cluster_stats *stats, enum grouping first, int top)
{
	json_auto_t *page = cluster_json_totals(stats);
	json_t *rankings = json_pack("[o]", table_json(stats, first, KIND_COMPLETE, top));
	json_t *apart = json_array();

	for (enum grouping grouping = 0; grouping < BY_SIZE; grouping++)
		if (grouping != first)
			json_array_append_new(rankings,
					      table_json(stats, grouping, KIND_COMPLETE, top));
	for (int kind = KIND_COMPLETE + 1; kind < KIND_COUNT; kind++)
		if (cluster_stats_total(stats, kind).jobs > 0)
			json_array_append_new(apart, table_json(stats, first, kind, top));
	/* clang-format off */
	joined(page, json_pack("{ss so so so so sO sO sb sb}",
		"page_title", "MPI efficiency review",
		"rankings", rankings,
		"apart", apart,
		"trend", trend_json(stats),
		"sizes", sizes_json(stats),
		"job_rows", json_object_get(page, "worst_jobs"),
		"complete", json_object_get(json_object_get(page, "totals"), "complete"),
		"has_complete", cluster_stats_total(stats, KIND_COMPLETE).loss.held_core_s > 0,
		"has_apart", json_array_size(apart) > 0));
	/* clang-format on */
	template_print(to, "site.html", joined(page, skipped_json(page)));
}

void cluster_page_print_jobs(FILE *to, json_t *heading, const GArray *jobs)
{
	json_auto_t *page = json_pack("{ss sI so}", "page_title", "MPI profiles of jobs",
				      "job_count", (json_int_t)jobs->len, "job_rows",
				      columns_json(job_columns, jobs, UINT_MAX));

	json_object_update(page, heading);
	template_print(to, "list.html", joined(page, skipped_json(page)));
}

void cluster_page_print_nodes(FILE *to, json_t *heading, const char *verdict,
			      const GArray *suspects)
{
	json_auto_t *page =
		json_pack("{ss ss ss sb so}", "page_title", "Slow nodes", "verdict", verdict,
			  "legend", NODES_LEGEND, "has_suspects", suspects->len > 0, "suspects",
			  columns_json(node_columns, suspects, UINT_MAX));

	json_object_update(page, heading);
	template_print(to, "nodes.html", page);
}
