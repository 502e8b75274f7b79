/* `mpi-profile site`: adds up the summaries of the cluster's past jobs, by user or another
 * grouping. */
#include <string.h>

#include "reporter/commands/commands.h"
#include "reporter/commands/job_query.h"
#include "reporter/render/cluster_columns.h"
#include "reporter/render/exports/cluster_json.h"
#include "reporter/render/exports/prometheus.h"
#include "reporter/render/html/site_page.h"
#include "reporter/render/text/cluster_text.h"
#include "reporter/util/error.h"

#define RATED_FIELDS "Name%24,Jobs,CoreHours,Wasted,WastedOn,Finding,Efficiency,Profiled,Calls"
#define UNRATED_FIELDS "Name%24,Jobs,CoreHours,Wasted,WastedOn,Finding"
#define UNMEASURED_FIELDS "Name%24,Jobs,CoreHours"
#define FLAT_FIELDS "Name,Kind,Jobs,CoreHours,Lost,Efficiency,Cause,Profiled,Calls,Libraries"

enum {
	RANKED_ROWS = 20,
	OTHER_KIND_ROWS = 5
};

static bool parse_grouping(const char *name, enum grouping *grouping, GError **error)
{
	for (*grouping = 0; *grouping < GROUPING_COUNT; (*grouping)++) {
		g_autofree char *plural = g_strconcat(grouping_name(*grouping), "s", NULL);

		if (!name || g_ascii_strcasecmp(name, grouping_name(*grouping)) == 0 ||
		    g_ascii_strcasecmp(name, plural) == 0)
			return true;
	}
	return fail(error,
		    "--by takes user, account, program, partition, size, week or day, not '%s'",
		    name);
}

/* Only the page has the nodes. */
struct collection {
	struct cluster_stats *stats;
	struct node_health *health;
};

static void take_job(const struct past_job *job, void *data)
{
	const struct collection *collection = data;

	cluster_stats_add(collection->stats, job);
	if (collection->health)
		node_health_add(collection->health, job);
}

static void print_for_people(const struct job_query *query, const struct cluster_stats *stats,
			     GArray *const groups[KIND_COUNT])
{
	cluster_text_print_totals(stdout, stats);
	for (int kind = 0; kind < KIND_COUNT; kind++) {
		unsigned excess = job_query_arrange(
			query, groups[kind], kind == KIND_COMPLETE ? RANKED_ROWS : OTHER_KIND_ROWS);

		if (groups[kind]->len == 0)
			continue;
		printf("\n%s\n", cluster_text_kind_title(kind));
		job_query_print(query, groups[kind],
				kind < KIND_UNRATED    ? RATED_FIELDS
				: kind == KIND_UNRATED ? UNRATED_FIELDS
						       : UNMEASURED_FIELDS);
		if (excess)
			printf("and %u more; --top=0 lists all\n", excess);
	}
}

static bool shows_kind(const GArray *fields)
{
	for (unsigned i = 0; fields && i < fields->len; i++)
		if (strcmp(g_array_index(fields, struct selected_column, i).column->name, "Kind") ==
		    0)
			return true;
	return !fields;
}

/* Prints one table for all kinds of job. Rows of several kinds would pass for one ranking, so
 * unless each row says its kind, or the user chose the kinds, only complete profiles are shown. */
static void print_flat(const struct job_query *query, GArray *const groups[KIND_COUNT])
{
	g_autoptr(GArray) rows = array_new(struct group);
	int kind_count = query->kinds || shows_kind(query->fields) ? KIND_COUNT : KIND_COMPLETE + 1;

	for (int kind = 0; kind < kind_count; kind++)
		g_array_append_vals(rows, groups[kind]->data, groups[kind]->len);
	job_query_print(query, rows, FLAT_FIELDS);
	fflush(stdout);
	job_query_note_skipped(query);
}

static void print_groups(const struct job_query *query, const struct cluster_stats *stats,
			 enum grouping grouping)
{
	bool is_for_people = job_query_is_for_people(query);
	GArray *groups[KIND_COUNT];

	for (int kind = 0; kind < KIND_COUNT; kind++) {
		groups[kind] = cluster_stats_groups(stats, grouping, kind);
		if (query->kinds && !(query->kinds & 1U << kind))
			g_array_set_size(groups[kind], 0);
		if (!is_for_people)
			job_query_arrange(query, groups[kind], 0);
	}
	if (is_for_people)
		print_for_people(query, stats, groups);
	else if (query->output == OUTPUT_JSON)
		cluster_json_print(stdout, stats, grouping, groups);
	else if (query->output == OUTPUT_PROMETHEUS)
		prometheus_print(stdout, stats, grouping, groups);
	else
		print_flat(query, groups);
	for (int kind = 0; kind < KIND_COUNT; kind++)
		g_array_unref(groups[kind]);
}

int command_site(char **arguments, GError **error)
{
	g_auto(job_query_t) query = {.columns = group_columns,
				     .default_start = "now-7days",
				     .defaults_to_all_users = true};
	g_autofree char *by = NULL;
	const GOptionEntry options[] = {
		OPTION_TEXT("by", 0, &by,
			    "Group by user, account, program, partition, size, week or day",
			    "WHAT"),
		OPTION_FLAG("prometheus", 0, &query.wants[OUTPUT_PROMETHEUS],
			    "Print metrics in Prometheus's text format"),
		{0},
	};
	const struct command_syntax syntax = {
		.summary = "Rank users, or other groups of jobs, by the core-hours wasted:\nby "
			   "default over the last seven days.",
		.options = options,
		.example =
			"site -S now-30days --by=program\nRanks the programs of the last 30 days.",
	};
	g_autoptr(cluster_stats_t) stats = NULL;
	g_autoptr(node_health_t) health = NULL;
	g_autofree char *heading = NULL;
	enum grouping grouping;

	if (!job_query_parse(&query, arguments, syntax, error) ||
	    !parse_grouping(by, &grouping, error))
		return STATUS_ERROR;
	stats = cluster_stats_new(query.output == OUTPUT_HTML ? ALL_GROUPINGS_IN_DETAIL
							      : 1U << grouping);
	health = query.output == OUTPUT_HTML ? node_health_new() : NULL;
	if (!job_query_run(&query, take_job, &(struct collection){stats, health}, error))
		return STATUS_ERROR;
	stats->period = query.period;
	heading = g_strdup(grouping_name(grouping));
	heading[0] = g_ascii_toupper(heading[0]);
	if (query.style.form == COLUMNS_ALIGNED)
		query.style.name_heading = heading;
	if (query.output == OUTPUT_HTML)
		site_page_print(stdout, stats, health, grouping, query.top);
	else
		print_groups(&query, stats, grouping);
	return STATUS_SUCCESS;
}
