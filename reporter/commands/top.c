/* `mpi-profile top`: shows again and again what the ranks of a running job are doing, or lists
 * the running jobs. */
#include "reporter/render/text/top.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "reporter/commands/command_line.h"
#include "reporter/commands/commands.h"
#include "reporter/commands/job_lookup.h"
#include "reporter/commands/settings.h"
#include "reporter/pipeline/job/running_jobs.h"
#include "reporter/render/cluster_columns.h"
#include "reporter/render/exports/cluster_json.h"
#include "reporter/render/exports/prometheus.h"
#include "reporter/slurm/client.h"
#include "reporter/slurm/installation.h"
#include "reporter/util/error.h"
#include "reporter/util/keyboard.h"

#define CLEAR_SCREEN "\033[H\033[2J"
#define DEFAULT_INTERVAL_S 2.0
#define MIN_INTERVAL_S 0.1
#define MAX_INTERVAL_S 86400.0
/* Each screen of the list starts a step in every job. */
#define MIN_LIST_INTERVAL_S 30.0
#define DEFAULT_LIMIT 50

struct view {
	double interval_s;
	int count; /* how many screens to show; 0 for no end */
	gboolean everything;
	bool redraws;
	/* These are for the list of jobs. */
	gboolean as_json, as_prometheus;
	int limit;
};

/* What does not fit is cut off at the bottom, so that the likely culprit, which comes first, stays
 * in sight. */
static void redraw(const char *text, bool everything)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	struct winsize window = {0};

	if (everything || ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) < 0 || window.ws_row < 2 ||
	    window.ws_col < 4) {
		printf(CLEAR_SCREEN "%s", text);
		return;
	}
	fputs(CLEAR_SCREEN, stdout);
	for (int i = 0, rows = 0; lines[i] && lines[i + 1]; i++) {
		rows += (int)MAX(1,
				 (g_utf8_strlen(lines[i], -1) + window.ws_col - 1) / window.ws_col);
		if (rows < window.ws_row)
			puts(lines[i]);
	}
}

static bool print_screen(const char *text, const struct view *view, bool is_first, GError **error)
{
	if (view->redraws)
		redraw(text, view->everything);
	else
		printf("%s%s", is_first ? "" : "\n", text);
	return fflush(stdout) == 0 || fail(error, "cannot write the output: %m");
}

static bool wants_screen(const struct view *view, int shown)
{
	return shown == 0 || (shown != view->count && !keyboard_await_quit(view->interval_s));
}

static bool watch(const struct job_name *name, struct live *live, const struct view *view,
		  GError **error)
{
	g_autoptr(profile_t) before = NULL;

	for (int shown = 0; wants_screen(view, shown); shown++) {
		g_autoptr(GError) failure = NULL;
		g_autofree char *text = NULL;
		struct profile *now;

		now = live_read(live, false, &failure);
		if (!now && !job_lookup_is_running(name)) {
			printf("\nJob %s has ended. For its report, run: mpi-profile show %s\n",
			       name->job, name->job);
			return true;
		}
		if (!now) {
			g_propagate_error(error, g_steal_pointer(&failure));
			return false;
		}
		if (name->step)
			profile_keep_step(now, name->step);
		text = top_render(now, before, view->everything);
		profile_free(before);
		before = now;
		if (!print_screen(text, view, shown == 0, error))
			return false;
	}
	return true;
}

/* NAME is the one job to list, or NULL for all. */
static bool list_jobs(const struct job_name *name, const struct view *view, GError **error)
{
	struct job_status status = {0};
	struct config config;
	const char *cluster;

	if (!settings_load(&config, &cluster, error))
		return false;
	if (!cluster)
		return fail(error, "cannot list the jobs: %s",
			    installation_why_no_answer("Slurm does not answer"));
	if (name)
		status = client_queued_job_status(name->job);
	if (name && status.phase != JOB_ACTIVE)
		return no_profile(error, "job %s is not running", name->job);
	for (int shown = 0; wants_screen(view, shown); shown++) {
		g_autoptr(GArray) jobs =
			running_jobs_read(&config, cluster, status.raw_id,
					  view->limit ? (unsigned)view->limit : UINT_MAX);
		json_auto_t *heading = json_pack("{sI}", "time", (json_int_t)time(NULL));
		g_autofree char *text = top_render_jobs(jobs);

		if (view->as_json)
			cluster_json_print_rows(stdout, heading, "jobs", running_columns, jobs);
		else if (view->as_prometheus)
			prometheus_print_running(stdout, jobs);
		if (!print_screen(view->as_json || view->as_prometheus ? "" : text, view,
				  shown == 0, error))
			return false;
	}
	return true;
}

/* G_MAXDOUBLE and G_MAXINT stand for an interval and a count that were not given. */
static bool apply_defaults(struct view *view, bool lists_jobs, GError **error)
{
	bool has_interval = view->interval_s != G_MAXDOUBLE;

	if (has_interval &&
	    !(view->interval_s >= MIN_INTERVAL_S && view->interval_s <= MAX_INTERVAL_S))
		return fail(error, "--interval takes from %g to %g seconds", MIN_INTERVAL_S,
			    MAX_INTERVAL_S);
	if (view->count < 1)
		return fail(error, "--count takes a number from 1 up");
	if (view->limit < 0)
		return fail(error, "--limit cannot be negative");
	if (view->as_json && view->as_prometheus)
		return fail(error, "give only one of --json and --prometheus");
	if (lists_jobs && has_interval && view->interval_s < MIN_LIST_INTERVAL_S)
		return fail(error,
			    "for the list of jobs, --interval takes at least %g seconds, since "
			    "each screen starts a step in every job",
			    MIN_LIST_INTERVAL_S);
	if (view->count == G_MAXINT)
		view->count = (isatty(STDOUT_FILENO) && !lists_jobs) || has_interval ? 0 : 1;
	if (!has_interval)
		view->interval_s = lists_jobs ? MIN_LIST_INTERVAL_S : DEFAULT_INTERVAL_S;
	view->redraws = view->count != 1 && !view->as_json && !view->as_prometheus &&
			isatty(STDOUT_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
	return true;
}

int command_top(char **arguments, GError **error)
{
	struct view view = {.interval_s = G_MAXDOUBLE, .count = G_MAXINT, .limit = DEFAULT_LIMIT};
	const GOptionEntry options[] = {
		{"interval", 'i', 0, G_OPTION_ARG_DOUBLE, &view.interval_s,
		 "Refresh this often (default: 2)", "SECONDS"},
		{"count", 'n', 0, G_OPTION_ARG_INT, &view.count,
		 "Stop after N screens (default: 1, unless on a terminal or with --interval)", "N"},
		OPTION_FLAG("all", 0, &view.everything,
			    "List every run, group of ranks and call site"),
		OPTION_FLAG("json", 0, &view.as_json, "Print the list of jobs as JSON"),
		OPTION_FLAG("prometheus", 0, &view.as_prometheus,
			    "Print it in Prometheus's text format"),
		{"limit", 0, 0, G_OPTION_ARG_INT, &view.limit,
		 "Look into the N largest jobs only; 0 for all (default: 50)", "N"},
		{0},
	};
	const struct command_syntax syntax = {
		"[JOB]",
		"Watch where the ranks of a running job are, until you press q. Without a "
		"job,\nlist your running jobs, or for root everybody's.",
		options,
		0,
		1,
		"top 123\nShows where the ranks of job 123 are, and who waits for whom.",
		"of each job in the JSON: id, user, program, nodes, cpus, elapsed_seconds, state, "
		"mpi_share and stalled_seconds"};
	g_auto(GStrv) operands = command_line_parse(arguments, &syntax, error);
	bool lists_jobs = operands && (!operands[0] || view.as_json || view.as_prometheus);
	g_autoptr(live_t) live = NULL;
	struct job_name name;

	if (!operands || !apply_defaults(&view, lists_jobs, error))
		return STATUS_ERROR;
	if (operands[0] && !job_name_parse(operands[0], &name)) {
		fail(error, "'%s' is not a job id", operands[0]);
		return STATUS_ERROR;
	}
	if (lists_jobs)
		return list_jobs(operands[0] ? &name : NULL, &view, error) ? STATUS_SUCCESS
									   : STATUS_ERROR;
	live = job_lookup_live(&name, error);
	return live && watch(&name, live, &view, error) ? STATUS_SUCCESS : STATUS_ERROR;
}
