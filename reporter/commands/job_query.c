#include "reporter/commands/job_query.h"

#include <inttypes.h>
#include <unistd.h>

#include "reporter/render/text/cluster_text.h"
#include "reporter/util/error.h"
#include "reporter/util/log.h"

#define ERASE_LINE "\r\033[K"

/* Holds the options that must be checked or converted before they go into struct job_query. */
struct output_options {
	gboolean no_header, parsable, parsable2, csv, ignored;
	char **format, **sort, **kinds;
};

static const char *const sacct_names[] = {
	[LIST_JOBS] = "jobs",	      [LIST_USERS] = "user",
	[LIST_ACCOUNTS] = "accounts", [LIST_PARTITIONS] = "partition",
	[LIST_QOS] = "qos",	      [LIST_CLUSTERS] = "clusters",
	[LIST_NAMES] = "name",	      [LIST_NODES] = "nodelist",
	[LIST_STATES] = "state",
};

void job_query_clear(struct job_query *query)
{
	for (int i = 0; i < LIST_COUNT; i++)
		g_strfreev(query->lists[i]);
	g_strfreev(query->operands);
	g_free(query->start);
	g_free(query->end);
	g_free(query->delimiter);
	g_clear_pointer(&query->fields, g_array_unref);
	g_clear_pointer(&query->sort_fields, g_array_unref);
}

#define LIST_OPTION(list, letter, help)                                                            \
	OPTION_TEXTS(sacct_names[list], letter, &query->lists[list], help, "LIST")

/* clang-format off */
static void add_shared_options(GArray *options, struct job_query *query, struct output_options *given)
{
	const GOptionEntry entries[] = {
		LIST_OPTION(LIST_JOBS, 'j', "Only these jobs, whenever they ended"),
		LIST_OPTION(LIST_USERS, 'u', "Only the jobs of these users"),
		OPTION_FLAG("allusers", 'a', &query->all_users, "The jobs of all users"),
		LIST_OPTION(LIST_ACCOUNTS, 'A', "Only the jobs of these accounts"),
		LIST_OPTION(LIST_PARTITIONS, 'r', "Only the jobs in these partitions"),
		LIST_OPTION(LIST_QOS, 'q', "Only the jobs with these QOS"),
		LIST_OPTION(LIST_STATES, 's', "Only the jobs that ended in these states"),
		LIST_OPTION(LIST_CLUSTERS, 'M', "The jobs of these clusters"),
		OPTION_FLAG("allclusters", 'L', &query->all_clusters, "The jobs of all clusters"),
		LIST_OPTION(LIST_NAMES, 0, "Only the jobs with these names"),
		LIST_OPTION(LIST_NODES, 'N', "Only the jobs that ran on one of these nodes"),
		OPTION_TEXT("starttime", 'S', &query->start,
			"Only the jobs that ended at TIME or later", "TIME"),
		OPTION_TEXT("endtime", 'E', &query->end,
			"Only the jobs that ended before TIME", "TIME"),
		{"min-nodes", 0, 0, G_OPTION_ARG_INT, &query->min_nodes,
		 "Only the jobs with at least N nodes", "N"},
		{"min-cpus", 0, 0, G_OPTION_ARG_INT, &query->min_cpus,
		 "Only the jobs with at least N CPUs", "N"},
		{"min-core-hours", 0, 0, G_OPTION_ARG_DOUBLE, &query->min_core_hours,
		 "Only the jobs that held at least N core-hours", "N"},
		OPTION_TEXTS("kind", 0, &given->kinds,
			"Only complete, partial, gpu, unrated, nompi or unprofiled jobs, or all", "LIST"),
		OPTION_TEXTS("format", 'o', &given->format, "Print these fields, or ALL", "LIST"),
		OPTION_TEXTS("sort", 0, &given->sort,
			"Sort by these fields; a - before one reverses it", "LIST"),
		{"top", 0, 0, G_OPTION_ARG_INT, &query->top, "Print the first N rows; 0 for all", "N"},
		OPTION_FLAG("noheader", 'n', &given->no_header, "Print the rows alone"),
		OPTION_FLAG("parsable", 'p', &given->parsable, "End each field with a |"),
		OPTION_FLAG("parsable2", 'P', &given->parsable2, "Put a | between the fields"),
		OPTION_TEXT("delimiter", 0, &query->delimiter,
			"Use TEXT in the place of that |", "TEXT"),
		OPTION_FLAG("csv", 0, &given->csv, "Print CSV that is safe in a spreadsheet"),
		OPTION_FLAG("json", 0, &query->wants[OUTPUT_JSON],
			"Print JSON, with all the fields"),
		/* Users type these out of habit from sacct. They change nothing here. */
		{"allocations", 'X', G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &given->ignored, NULL, NULL},
		{"duplicates", 'D', G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &given->ignored, NULL, NULL},
		OPTION_FLAG("html", 0, &query->wants[OUTPUT_HTML], "Print a page that needs no network"),
	};

	g_array_append_vals(options, entries, G_N_ELEMENTS(entries));
}
/* clang-format on */

static bool parse_fields(const struct job_query *query, char **lists, GArray **fields,
			 GError **error)
{
	g_autofree char *list = lists ? g_strjoinv(",", lists) : NULL;

	*fields = list ? columns_select(query->columns, list, error) : NULL;
	return !list || *fields;
}

static bool parse_kinds(char **lists, unsigned *kinds, GError **error)
{
	g_autofree char *list = lists ? g_strjoinv(",", lists) : g_strdup("");
	g_auto(GStrv) names = g_strsplit(list, ",", -1);

	for (char **name = names; *name; name++) {
		unsigned named = 0;

		g_strstrip(*name);
		for (int kind = 0; kind < KIND_COUNT; kind++)
			if (g_ascii_strcasecmp(*name, job_kind_name(kind)) == 0 ||
			    g_ascii_strcasecmp(*name, "all") == 0)
				named |= 1U << kind;
		if (!named)
			return fail(
				error,
				"unknown kind '%s'; the kinds are complete, partial, gpu, unrated, "
				"nompi, unprofiled and all",
				*name);
		*kinds |= named;
	}
	return true;
}

static bool choose_output(struct job_query *query, const struct output_options *given,
			  GError **error)
{
	bool is_parsable = given->parsable || given->parsable2 || query->delimiter;
	int form_count = is_parsable + given->csv;

	for (int output = 0; output < OUTPUT_COUNT; output++) {
		form_count += query->wants[output];
		if (query->wants[output])
			query->output = output;
	}
	if (form_count > 1)
		return fail(error, "the options ask for more than one form of output");
	if (query->delimiter && !query->delimiter[0])
		return fail(error, "the delimiter is empty");
	if (query->top < -1)
		return fail(error, "--top cannot be negative");
	query->style.form = given->csv				   ? COLUMNS_CSV
			    : given->parsable && !given->parsable2 ? COLUMNS_PARSABLE
			    : is_parsable			   ? COLUMNS_PARSABLE2
								   : COLUMNS_ALIGNED;
	query->style.delimiter = query->delimiter ? query->delimiter : "|";
	query->style.has_header = !given->no_header;
	return parse_fields(query, given->format, &query->fields, error) &&
	       parse_fields(query, given->sort, &query->sort_fields, error) &&
	       parse_kinds(given->kinds, &query->kinds, error);
}

bool job_query_parse(struct job_query *query, char **arguments, struct command_syntax syntax,
		     GError **error)
{
	g_autoptr(GArray) options = g_array_new(true, false, sizeof(GOptionEntry));
	g_autofree char *fields = columns_names(query->columns);
	struct output_options given = {0};
	bool is_valid;

	query->top = -1;
	for (const GOptionEntry *option = syntax.options; option && option->long_name; option++)
		g_array_append_vals(options, option, 1);
	add_shared_options(options, query, &given);
	syntax.options = (const GOptionEntry *)options->data;
	syntax.fields = fields;
	query->operands = command_line_parse(arguments, &syntax, error);
	is_valid = query->operands && choose_output(query, &given, error);
	g_strfreev(given.format);
	g_strfreev(given.sort);
	g_strfreev(given.kinds);
	return is_valid;
}

bool job_query_is_for_people(const struct job_query *query)
{
	return query->output == OUTPUT_COLUMNS && query->style.form == COLUMNS_ALIGNED &&
	       query->style.has_header;
}

bool job_query_wants_kind(const struct job_query *query, const struct past_job *job)
{
	return !query->kinds || (query->kinds & 1U << job->kind);
}

static bool has_shown_progress;

static void show_progress(uint64_t record_count)
{
	static int64_t start_us;

	if (!has_shown_progress)
		start_us = g_get_monotonic_time();
	has_shown_progress = true;
	if (record_count)
		fprintf(stderr, ERASE_LINE "Reading jobs: %" PRIu64, record_count);
	else
		fprintf(stderr, ERASE_LINE "Waiting for sacct: %" PRId64 " s",
			(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC);
}

static void take_if_large_enough(const struct past_job *job, void *data)
{
	struct job_query *query = data;

	if (job->nodes < query->min_nodes || job->cpus < query->min_cpus ||
	    job->core_s / 3600 < query->min_core_hours)
		return;
	query->comments[job->comment]++;
	query->take_job(job, query->data);
}

static GPtrArray *sacct_selection(const struct job_query *query)
{
	GPtrArray *options = g_ptr_array_new_with_free_func(g_free);

	for (int i = 0; i < LIST_STATES; i++) {
		g_autofree char *list = query->lists[i] ? g_strjoinv(",", query->lists[i]) : NULL;

		if (list)
			g_ptr_array_add(options, g_strdup_printf("--%s=%s", sacct_names[i], list));
	}
	if (query->all_users || (query->defaults_to_all_users && !query->lists[LIST_USERS]))
		g_ptr_array_add(options, g_strdup("--allusers"));
	if (query->all_clusters)
		g_ptr_array_add(options, g_strdup("--allclusters"));
	g_ptr_array_add(options, NULL);
	return options;
}

bool job_query_run(struct job_query *query, history_visitor *take_job, void *data, GError **error)
{
	g_autoptr(GPtrArray) options = sacct_selection(query);
	g_autofree char *states =
		query->lists[LIST_STATES] ? g_strjoinv(",", query->lists[LIST_STATES]) : NULL;
	struct history history = {
		.options = (const char *const *)options->pdata,
		.states = states,
		.start = query->start || query->lists[LIST_JOBS] ? query->start
								 : query->default_start,
		.end = query->end,
		.take_job = take_if_large_enough,
		.data = query,
		.show_progress = isatty(STDERR_FILENO) ? show_progress : NULL,
	};
	bool succeeded;

	query->take_job = take_job;
	query->data = data;
	succeeded = history_read(&history, error);
	if (has_shown_progress)
		fputs(ERASE_LINE, stderr);
	query->period = history.period;
	return succeeded;
}

unsigned job_query_arrange(const struct job_query *query, GArray *rows, int default_top)
{
	unsigned top = (unsigned)(query->top < 0 ? default_top : query->top);
	unsigned excess = top && rows->len > top ? rows->len - top : 0;

	if (query->sort_fields)
		columns_sort(rows, query->sort_fields);
	g_array_set_size(rows, rows->len - excess);
	return excess;
}

void job_query_print(const struct job_query *query, const GArray *rows, const char *default_fields)
{
	g_autoptr(GArray) fields = query->fields
					   ? g_array_ref(query->fields)
					   : columns_select(query->columns, default_fields, NULL);

	columns_print(stdout, rows, fields, &query->style);
}

void job_query_note_skipped(const struct job_query *query)
{
	g_autofree char *skipped = cluster_text_skipped(query->comments);

	if (skipped)
		log_note("skipped %s", skipped);
}
