/* `mpi-profile history`: shows a user's runs of a program over time, from the summaries in
 * accounting, and marks those that were slower than comparable ones. */
#include <inttypes.h>

#include "reporter/codec/json_values.h"
#include "reporter/commands/commands.h"
#include "reporter/commands/job_query.h"
#include "reporter/render/cluster_columns.h"
#include "reporter/render/exports/cluster_json.h"
#include "reporter/render/html/history_page.h"
#include "reporter/render/text/history_text.h"
#include "reporter/util/format.h"
#include "reporter/util/log.h"

#define FIELDS "JobID,User,Program,Ranks,NCPUS,Start,Input,Time,Usual,Slowdown,Slower,Grew,Differs"

enum {
	USUAL_ROWS = 20 /* for each program and size */
};

struct selection {
	const struct job_query *query;
	const char *program; /* NULL for all */
	struct job_history *history;
};

static void take_job(const struct past_job *job, void *data)
{
	const struct selection *selection = data;

	if (job->summary.program && !isnan(job->summary.ranks) &&
	    job_query_wants_kind(selection->query, job) &&
	    (!selection->program ||
	     g_ascii_strcasecmp(job->summary.program, selection->program) == 0))
		job_history_add(selection->history, job);
}

static void note_gaps(const struct selection *selection)
{
	const struct job_history *history = selection->history;
	g_autofree char *start = format_time((double)selection->query->period.start_unix_s);
	bool has_compared = false;

	array_for_each(const struct history_entry, entry, history->entries)
		has_compared |= !isnan(entry->is_slower);
	fflush(stdout);
	if (history->entries->len == 0)
		log_note("no profiled job%s%s has ended since %s; see -S and --user",
			 selection->program ? " of " : "", selection->program ?: "", start);
	else if (!has_compared)
		log_note("too few jobs to compare: it takes %d complete ones of the same size and "
			 "input",
			 HISTORY_MIN_COMPARABLE + 1);
	if (history->dropped)
		log_note(
			"%" PRIu64
			" jobs before the latest %d are left out; name a program, or see -S and -E",
			history->dropped, HISTORY_MAX_JOBS);
	job_query_note_skipped(selection->query);
}

static void print_history(const struct job_query *query, const struct job_history *history)
{
	json_auto_t *heading = joined(cluster_json_heading(query->period, query->comments),
				      json_pack("{ss sI}", "method", HISTORY_METHOD, "dropped",
						(json_int_t)history->dropped));

	if (query->output == OUTPUT_HTML) {
		history_page_print(stdout, heading, history, query->top);
	} else if (job_query_is_for_people(query) && !query->fields && !query->sort_fields) {
		g_autofree char *text =
			history_text(history, query->top < 0 ? USUAL_ROWS : (unsigned)query->top);

		fputs(history->entries->len ? text : "", stdout);
	} else {
		g_autoptr(GArray) rows = array_copy(history->entries);

		job_query_arrange(query, rows, 0);
		if (query->output == OUTPUT_JSON)
			cluster_json_print_rows(stdout, heading, "jobs", history_columns, rows);
		else
			job_query_print(query, rows, FIELDS);
	}
}

int command_history(char **arguments, GError **error)
{
	const struct command_syntax syntax = {
		.operands = "[PROGRAM]",
		.summary = "Show your runs of each program over time, and mark those that were "
			   "slower than\ncomparable ones: by default over the last 90 days.",
		.max_operands = 1,
		.example = "history -S now-365days lmp\nShows a year's runs of lmp, by size.",
	};
	g_auto(job_query_t) query = {.columns = history_columns, .default_start = "now-90days"};
	g_auto(job_history_t) history = job_history_new();
	struct selection selection = {&query, NULL, &history};
	g_autofree char *program = NULL;

	if (!job_query_parse(&query, arguments, syntax, error))
		return STATUS_ERROR;
	if (query.operands[0])
		program = g_path_get_basename(g_strstrip(query.operands[0]));
	selection.program = program;
	if (!job_query_run(&query, take_job, &selection, error))
		return STATUS_ERROR;
	job_history_compare(&history);
	print_history(&query, &history);
	note_gaps(&selection);
	return STATUS_SUCCESS;
}
