/* Prints the report in mpiP's layout: its header, the ranks' times and the source locations of the
 * call sites. site_tables.c prints the rest. mpiP calls a rank a task, and a frame a level. */
#include "reporter/render/mpip/internal.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "build-config.h"
#include "reporter/analysis/efficiency.h"
#include "reporter/util/format.h"

enum {
	RULE_WIDTH = 75,
	MIN_FILE_WIDTH = 18,
	MIN_CALLER_WIDTH = 24,
};

void report_heading(const struct report *report, const char *format, ...)
{
	g_autofree char *rule = g_strnfill(RULE_WIDTH, '-');
	g_autofree char *title = NULL;
	va_list args;

	va_start(args, format);
	title = g_strdup_vprintf(format, args);
	va_end(args);
	fprintf(report->to, "%s\n@--- %s %s\n%s\n", rule, title,
		rule + MIN(strlen("@---  ") + strlen(title), RULE_WIDTH), rule);
}

void report_number(const struct report *report, int width, int digits, double value)
{
	fprintf(report->to, report->settings->has_decimals ? " %*.*f" : " %*.*g", width, digits,
		value);
}

/* Scripts split the rows at spaces, so a field must have none and must not be empty. This frees
 * TEXT, which must be printable, and returns an interned string. */
static const char *as_field(char *text)
{
	const char *field = text[0] ? g_intern_string(g_strdelimit(text, " ", '_')) : "[unknown]";

	g_free(text);
	return field;
}

static void print_header_line(const struct report *report, const char *name, const char *value)
{
	g_autofree char *safe = format_printable(value);

	fprintf(report->to, "@ %-24s : %s\n", name, safe);
}

static void print_time(const struct report *report, const char *name, double time_unix_s)
{
	/* The limit keeps the year at four digits, whatever a damaged profile says. */
	g_autofree char *text = format_time(MIN(time_unix_s, 1e11));

	print_header_line(report, name, g_strdelimit(text, "-T", ' '));
}

static void print_header(const struct report *report)
{
	const struct run *run = report->run;
	struct time_sums sums = time_sums_of_run(run);
	g_autofree char *command = format_printable(run->command);
	g_autofree char *state = g_strdup_printf("%s, %u of %u ranks seen", run_state_name(run),
						 run->ranks->len, run->size);

	fprintf(report->to, "@ mpiP\n@ Command : %s \n", command);
	print_header_line(report, "Version", "3.5.0");
	print_header_line(report, "MPIP Build date", "written by " PACKAGE_STRING);
	print_time(report, "Start time", (double)run->start_unix_s);
	print_time(report, "Stop time",
		   (double)run->start_unix_s +
			   round(sums.duration_s + sums.paused_s + sums.suspended_s));
	print_header_line(report, "Timer Used", "mpi-profile");
	print_header_line(report, "MPIP env var",
			  report->settings->text ? report->settings->text : "[null]");
	print_header_line(report, "Collector Rank", "0");
	print_header_line(report, "Collector PID", "0");
	print_header_line(report, "Final Output Dir", ".");
	print_header_line(report, "Report generation", "Single collector task");
	if (!run_is_complete(run) || run_is_running(run))
		print_header_line(report, "Profile state", state);
	if (run_has_estimates(run))
		print_header_line(report, "Estimated times", "at sites of very many quick calls");
}

static void print_task_row(const struct report *report, const char *task, double app_s,
			   double mpi_s)
{
	fprintf(report->to, "%4s", task);
	report_number(report, 10, 3, app_s);
	report_number(report, 10, 3, mpi_s);
	fprintf(report->to, "    %5.2f\n", report_percent(mpi_s, app_s));
}

static void print_tasks(const struct report *report)
{
	const struct run *run = report->run;

	for (unsigned i = 0; i < run->ranks->len; i++) {
		g_autofree char *text =
			g_strdup_printf("%u %s", run_rank(run, i)->rank, run_rank(run, i)->host);

		print_header_line(report, "MPI Task Assignment", text);
	}
	fputc('\n', report->to);
	report_heading(report, "MPI Time (seconds)");
	fputs("Task    AppTime    MPITime     MPI%\n", report->to);
	for (unsigned i = 0; i < run->ranks->len; i++) {
		g_autofree char *task = g_strdup_printf("%u", run_rank(run, i)->rank);

		print_task_row(report, task, run_rank(run, i)->elapsed_s,
			       report_mpi_s(run_rank(run, i)));
	}
	print_task_row(report, "*", report->app_s, report->mpi_s);
}

static void print_task_statistics(const struct report *report)
{
	unsigned count = report->run->ranks->len;
	struct extremes app = {.min = INFINITY};
	struct extremes mpi = {.min = INFINITY};
	double app_squares = 0;
	double mpi_squares = 0;

	for (unsigned i = 0; i < count; i++) {
		const struct rank *rank = run_rank(report->run, i);

		extremes_add(&app, extremes_of(rank->elapsed_s, rank->rank));
		extremes_add(&mpi, extremes_of(report_mpi_s(rank), rank->rank));
		app_squares += pow(rank->elapsed_s - report->app_s / count, 2);
		mpi_squares += pow(report_mpi_s(rank) - report->mpi_s / count, 2);
	}
	fputc('\n', report->to);
	report_heading(report, "Task Time Statistics (seconds)");
	fprintf(report->to, "%28s%18s%7s%11s%11s\n", "AppTime", "MPITime", "MPI%", "App Task",
		"MPI Task");
	fprintf(report->to, "Max        %17f %17f %17u %10u\n", app.max, mpi.max, app.max_rank,
		mpi.max_rank);
	fprintf(report->to, "Mean       %17f %17f\n", report->app_s / count, report->mpi_s / count);
	fprintf(report->to, "Min        %17f %17f %17u %10u\n", app.min, mpi.min, app.min_rank,
		mpi.min_rank);
	fprintf(report->to, "Stddev     %17f %17f\n", sqrt(app_squares / MAX(count - 1, 1)),
		sqrt(mpi_squares / MAX(count - 1, 1)));
	fprintf(report->to, "Aggregate  %17f %17f %6.2f\n", report->app_s, report->mpi_s,
		report_percent(report->mpi_s, report->app_s));
}

static unsigned level_count(const struct call_site *site)
{
	return MAX(stack_length_to_main(site->stack), 1);
}

static const struct location *level_at(const struct call_site *site, unsigned level)
{
	return level ? stack_frame(site->stack, level) : &site->location;
}

static const char *file_of(const struct report *report, const struct location *location)
{
	if (!location->file)
		return as_field(g_strdup_printf("0x%" PRIx64, location->offset));
	return as_field(format_printable(
		report->settings->has_full_paths ? location->file : basename(location->file)));
}

static const char *caller_of(const struct location *location)
{
	return as_field(format_caller(location->caller ? location->caller : "", G_MAXLONG));
}

static void print_locations(const struct report *report)
{
	int file_width = MIN_FILE_WIDTH;
	int caller_width = MIN_CALLER_WIDTH;

	if (report->settings->depth == 0)
		return;
	for (unsigned i = 0; i < report->sites->len; i++) {
		const struct call_site *site = report_site(report, i)->site;

		for (unsigned level = 0; level < level_count(site); level++) {
			const struct location *location = level_at(site, level);

			file_width = MAX(file_width, (int)strlen(file_of(report, location)));
			caller_width = MAX(caller_width, (int)strlen(caller_of(location)));
		}
	}
	report_heading(report, "Callsites: %u", report->sites->len);
	fprintf(report->to, " ID Lev %-*s  Line %-*s MPI_Call\n", file_width, "File/Address",
		caller_width, "Parent_Funct");
	array_for_each(const struct numbered_site, numbered, report->sites) {
		for (unsigned level = 0; level < level_count(numbered->site); level++) {
			const struct location *location = level_at(numbered->site, level);

			/* "%5.0u" prints blanks for 0, which is the line of a bare address. */
			fprintf(report->to, "%3u %3u %-*s %5.0u %-*s %s\n", numbered->id, level,
				file_width, file_of(report, location), location->line, caller_width,
				caller_of(location), level ? "" : numbered->name);
		}
	}
}

static void print_report(const struct report *report, bool is_verbose)
{
	bool has_detail = report->settings->has_detail;

	print_header(report);
	(is_verbose ? print_tasks : print_task_statistics)(report);
	if (has_detail && is_verbose)
		print_locations(report);
	site_tables_print_top(report);
	if (has_detail && !is_verbose)
		print_locations(report);
	if (has_detail)
		(is_verbose ? site_tables_print_verbose : site_tables_print_concise)(report);
	report_heading(report, "End of Report");
}

void mpip_print(FILE *to, const struct run *run, const struct mpip_settings *settings)
{
	g_autoptr(run_t) at_depth = run_sites_to_depth(run, settings->depth);
	g_autoptr(GArray) sites = array_new(struct numbered_site);
	struct time_sums sums = time_sums_of_run(run);
	struct report report = {
		to, run, settings, sites, sums.elapsed_s, sums.mpi_s + sums.other_threads_s};

	for (unsigned i = 0; i < at_depth->sites->len; i++) {
		const struct call_site *site = run_site(at_depth, i);
		const char *name =
			site->name + (g_str_has_prefix(site->name, "MPI_") ? strlen("MPI_") : 0);
		struct numbered_site numbered = {site, as_field(format_printable(name)), i + 1};

		g_array_append_val(sites, numbered);
	}
	if (settings->is_verbose)
		print_report(&report, true);
	if (settings->is_concise)
		print_report(&report, false);
}
