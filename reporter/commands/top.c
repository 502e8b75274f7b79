/* `mpi-profile top`: shows again and again what the ranks of a running job are doing. */
#include "reporter/render/text/top.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "reporter/commands/command_line.h"
#include "reporter/commands/commands.h"
#include "reporter/commands/job_lookup.h"
#include "reporter/util/error.h"

#define CLEAR_SCREEN "\033[H\033[2J"
#define DEFAULT_INTERVAL_S 2.0
#define MIN_INTERVAL_S 0.1
#define MAX_INTERVAL_S 86400.0

struct view {
	double interval_s;
	int count; /* how many screens to show; 0 for no end */
	gboolean everything;
	bool redraws;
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

static bool watch(const struct job_name *name, struct live *live, const struct view *view,
		  GError **error)
{
	g_autoptr(profile_t) before = NULL;

	for (int shown = 0; !view->count || shown < view->count; shown++) {
		g_autoptr(GError) failure = NULL;
		g_autofree char *text = NULL;
		struct profile *now;

		if (shown)
			g_usleep((gulong)(view->interval_s * G_USEC_PER_SEC));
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
		if (view->redraws)
			redraw(text, view->everything);
		else
			printf("%s%s", shown ? "\n" : "", text);
		profile_free(before);
		before = now;
		if (fflush(stdout) != 0)
			return fail(error, "cannot write the output: %m");
	}
	return true;
}

/* G_MAXDOUBLE and G_MAXINT stand for an interval and a count that were not given. */
static bool apply_defaults(struct view *view, GError **error)
{
	bool has_interval = view->interval_s != G_MAXDOUBLE;

	if (has_interval &&
	    !(view->interval_s >= MIN_INTERVAL_S && view->interval_s <= MAX_INTERVAL_S))
		return fail(error, "--interval takes from %g to %g seconds", MIN_INTERVAL_S,
			    MAX_INTERVAL_S);
	if (view->count < 1)
		return fail(error, "--count takes a number from 1 up");
	if (view->count == G_MAXINT)
		view->count = isatty(STDOUT_FILENO) || has_interval ? 0 : 1;
	if (!has_interval)
		view->interval_s = DEFAULT_INTERVAL_S;
	view->redraws = view->count != 1 && isatty(STDOUT_FILENO) &&
			g_strcmp0(g_getenv("TERM"), "dumb") != 0;
	return true;
}

int command_top(char **arguments, GError **error)
{
	struct view view = {.interval_s = G_MAXDOUBLE, .count = G_MAXINT};
	const GOptionEntry options[] = {
		{"interval", 'i', 0, G_OPTION_ARG_DOUBLE, &view.interval_s,
		 "Refresh this often (default: 2)", "SECONDS"},
		{"count", 'n', 0, G_OPTION_ARG_INT, &view.count,
		 "Stop after N screens (default: 1, unless on a terminal or with --interval)", "N"},
		OPTION_FLAG("all", 0, &view.everything,
			    "List every run, group of ranks and call site"),
		{0},
	};
	const struct command_syntax syntax = {"JOB", "Watch where the ranks of a running job are.",
					      options, 1, 1};
	g_auto(GStrv) operands = command_line_parse(arguments, &syntax, error);
	g_autoptr(live_t) live = NULL;
	struct job_name name;

	if (!operands || !apply_defaults(&view, error))
		return STATUS_ERROR;
	if (!job_name_parse(operands[0], &name)) {
		fail(error, "'%s' is not a job id", operands[0]);
		return STATUS_ERROR;
	}
	live = job_lookup_live(&name, error);
	return live && watch(&name, live, &view, error) ? STATUS_SUCCESS : STATUS_ERROR;
}
