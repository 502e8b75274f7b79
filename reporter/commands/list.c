/* `mpi-profile list`: prints a line for each past job, from the summaries in accounting. */
#include <math.h>
#include <unistd.h>

#include "reporter/commands/commands.h"
#include "reporter/commands/job_query.h"
#include "reporter/render/cluster_columns.h"
#include "reporter/render/exports/cluster_json.h"
#include "reporter/render/html/list_pages.h"
#include "reporter/util/error.h"
#include "reporter/util/format.h"
#include "reporter/util/log.h"

/* Scripts read the columns of every form but the aligned one with headings, so those stay. */
#define FIELDS_FOR_PEOPLE                                                                          \
	"JobID,User,Program%20,NCPUS,Elapsed,MPI,Efficiency,Wasted,WastedOn,Finding,Notes"
#define FIELDS_FOR_TERMINALS                                                                       \
	"JobID,JobName%12,User,Program%12,Start,NCPUS,Elapsed,MPI,Efficiency,Wasted,WastedOn,"     \
	"Finding,Notes"
#define FIELDS_FOR_SCRIPTS "JobID,User,Program%20,NCPUS,Elapsed,MPI,Efficiency,Lost,Cause,Notes"

struct listing {
	unsigned kinds;
	double min_efficiency; /* each limit is NAN if it was not given */
	double max_efficiency;
	GArray *jobs; /* of struct past_job */
	GStringChunk *text;
};

/* Accepts "0.5" and "50%". A TEXT of NULL gives NAN. */
static bool parse_efficiency(const char *text, double *efficiency, GError **error)
{
	char *end = NULL;

	*efficiency = text ? g_ascii_strtod(text, &end) : NAN;
	if (text && end > text && *end == '%') {
		*efficiency /= 100;
		end++;
	}
	return !text || (end > text && !*end && *efficiency >= 0 && *efficiency <= 1) ||
	       fail(error, "an efficiency lies between 0 and 1, as 0.5 or 50%%; '%s' is none",
		    text);
}

static void take_job(const struct past_job *job, void *data)
{
	struct listing *listing = data;
	double efficiency = job->summary.loss.parallel;
	struct past_job copy = *job;

	if (!(listing->kinds & 1U << job->kind) ||
	    !(isnan(listing->min_efficiency) || efficiency >= listing->min_efficiency) ||
	    !(isnan(listing->max_efficiency) || efficiency <= listing->max_efficiency))
		return;
	copy.id = g_string_chunk_insert(listing->text, job->id);
	copy.name = g_string_chunk_insert(listing->text, job->name);
	copy.node_list = NULL;
	g_array_append_val(listing->jobs, copy);
}

static void print_jobs(const struct job_query *query, GArray *jobs)
{
	unsigned excess =
		job_query_arrange(query, jobs, query->output == OUTPUT_HTML ? LIST_PAGE_ROWS : 0);
	json_auto_t *heading = cluster_json_heading(query->period, query->comments);
	g_autofree char *start = format_time((double)query->period.start_unix_s);
	bool is_for_people = job_query_is_for_people(query);

	if (query->output == OUTPUT_JSON) {
		cluster_json_print_rows(stdout, heading, "jobs", job_columns, jobs);
	} else if (query->output == OUTPUT_HTML) {
		list_page_print(stdout, heading, query->comments, jobs, excess);
	} else {
		job_query_print(query, jobs,
				!is_for_people		? FIELDS_FOR_SCRIPTS
				: isatty(STDOUT_FILENO) ? FIELDS_FOR_TERMINALS
							: FIELDS_FOR_PEOPLE);
		fflush(stdout);
		if (jobs->len == 0 && is_for_people)
			log_note("no such job has ended%s%s; see -S, --allusers and --kind=all",
				 query->period.start_unix_s ? " since " : "",
				 query->period.start_unix_s ? start : "");
		job_query_note_skipped(query);
	}
}

int command_list(char **arguments, GError **error)
{
	g_autofree char *min_efficiency = NULL;
	g_autofree char *max_efficiency = NULL;
	const GOptionEntry options[] = {
		OPTION_TEXT("max-efficiency", 0, &max_efficiency,
			    "Only the jobs with at most this parallel efficiency", "0..1"),
		OPTION_TEXT("min-efficiency", 0, &min_efficiency,
			    "Only the jobs with at least this parallel efficiency", "0..1"),
		{0},
	};
	const struct command_syntax syntax = {
		.summary =
			"Print a line for each profiled job: by default your own that ended today.",
		.options = options,
		.example = "list -S now-7days --sort=-Wasted --top=10\nLists your ten most "
			   "wasteful jobs of the last week.",
	};
	g_auto(job_query_t) query = {.columns = job_columns, .default_start = "today"};
	g_autoptr(GArray) jobs = array_new(struct past_job);
	g_autoptr(GStringChunk) text = g_string_chunk_new(1 << 16);
	struct listing listing = {.jobs = jobs, .text = text};

	if (!job_query_parse(&query, arguments, syntax, error) ||
	    !parse_efficiency(min_efficiency, &listing.min_efficiency, error) ||
	    !parse_efficiency(max_efficiency, &listing.max_efficiency, error))
		return STATUS_ERROR;
	listing.kinds = query.kinds ? query.kinds : ~(1U << KIND_UNPROFILED);
	if (!job_query_run(&query, take_job, &listing, error))
		return STATUS_ERROR;
	if (!query.sort_fields)
		query.sort_fields = columns_select(job_columns, "End,JobID", NULL);
	print_jobs(&query, jobs);
	return STATUS_SUCCESS;
}
