/* `mpi-profile show`: prints one profile, in one of the formats of the table below. */
#include "reporter/commands/show.h"

#include <stdio.h>

#include "common/mpip_variable.h"
#include "reporter/analysis/efficiency.h"
#include "reporter/codec/profile_json.h"
#include "reporter/commands/command_line.h"
#include "reporter/commands/commands.h"
#include "reporter/commands/latest_job.h"
#include "reporter/commands/profile_lookup.h"
#include "reporter/pipeline/job/merge_parts.h"
#include "reporter/render/exports/folded.h"
#include "reporter/render/html/job_page.h"
#include "reporter/render/mpip/mpip.h"
#include "reporter/render/text/report.h"
#include "reporter/symbols/symbols.h"
#include "reporter/util/error.h"
#include "reporter/util/log.h"

static bool resolve_with(struct profile *profile, char **paths, GError **error)
{
	for (char **path = paths; *path; path++)
		if (!symbols_file_matches(*path, profile))
			return fail(error,
				    "%s cannot be read, or is not the build of any program or "
				    "library that called MPI here",
				    *path);
	merge_complete_alone(profile, paths);
	return true;
}

static bool show_text(const struct profile *profile, const struct show_request *request,
		      GError **error)
{
	g_autofree char *text = report_render(profile, request->everything);

	fputs(text, stdout);
	return true;
}

static bool show_json(const struct profile *profile, const struct show_request *request,
		      GError **error)
{
	g_autofree char *text = profile_encode(profile, PROFILE_INDENTED);

	puts(text);
	return true;
}

static bool show_html(const struct profile *profile, const struct show_request *request,
		      GError **error)
{
	job_page_print(stdout, profile,
		       &(struct job_page_options){request->everything, request->source,
						  request->selection});
	return true;
}

/* TEXT is the variable MPIP of this command. If set, it overrides the one that the job had. */
static bool print_run_as_mpip(const struct run *run, const char *text, GError **error)
{
	struct mpip_settings settings;

	if (!mpip_settings_parse(&settings, text ? text : run->mpip, error))
		return false;
	if (settings.ignored[0])
		log_note("ignoring %s in MPIP; see mpi-profile(1)", settings.ignored);
	if (settings.depth > 1 && run->sites->len && !run_site(run, 0)->stack)
		log_note("the job kept no call stacks, so each site has one level");
	mpip_print(stdout, run, &settings);
	return true;
}

static bool show_mpip(const struct profile *profile, const struct show_request *request,
		      GError **error)
{
	const struct run *costliest = profile_costliest_run(profile);

	if (!costliest)
		return no_profile(error, "no rank of this job has left any figures");
	if (!request->everything && profile->runs->len > 1)
		log_note("this is the costliest of %u runs; --all gives a report for each",
			 profile->runs->len);
	for (unsigned i = 0; i < profile->runs->len; i++)
		if ((request->everything || profile->runs->pdata[i] == costliest) &&
		    !print_run_as_mpip(profile->runs->pdata[i], request->mpip, error))
			return false;
	return true;
}

static bool show_folded(const struct profile *profile, const struct show_request *request,
			GError **error)
{
	bool has_any = false;

	pointers_for_each(const struct run, run, profile->runs) {
		if (run->stacks)
			folded_print(stdout, run);
		has_any |= run->stacks != NULL;
	}
	return has_any ||
	       no_profile(error, "this job has no samples; run it with --mpi-profile-opts=sample");
}

/* The output formats, in the order of --help. A row's function prints the sorted profile on
 * standard output, or returns false with ERROR set. The last row is the default, and has no
 * option. */
static const struct format {
	const char *option;
	const char *help;
	bool (*show)(const struct profile *, const struct show_request *, GError **);
} formats[] = {
	{"json", "Print the whole profile as JSON", show_json},
	{"html", "Print the report as a web page", show_html},
	{"mpip", "Print the report as mpiP would", show_mpip},
	{"folded", "Print the sampled stacks, for flame graph tools", show_folded},
	{"timeline", "Print the trace, for Perfetto", show_timeline},
	{NULL, NULL, show_text},
};

#define FORMAT_OPTIONS (G_N_ELEMENTS(formats) - 1)

static bool choose_format(const gboolean is_given[], const struct format **format, GError **error)
{
	g_autoptr(GString) names = g_string_new(NULL);
	int given_count = 0;

	*format = &formats[FORMAT_OPTIONS];
	for (size_t i = 0; i < FORMAT_OPTIONS; i++) {
		const char *separator = i + 1 < FORMAT_OPTIONS ? ", " : " and ";

		g_string_append_printf(names, "%s--%s", i ? separator : "", formats[i].option);
		given_count += is_given[i];
		if (is_given[i])
			*format = &formats[i];
	}
	return given_count <= 1 || fail(error, "give only one of %s", names->str);
}

int command_show(char **arguments, GError **error)
{
	gboolean is_given[FORMAT_OPTIONS] = {0};
	gboolean everything = false;
	gboolean source = false;
	g_autoptr(GArray) ranges = NULL;
	g_autofree char *ranks = NULL;
	g_autofree char *from = NULL;
	g_autofree char *to = NULL;
	g_autofree char *run = NULL;
	g_auto(GStrv) executables = NULL;
	/* The options of the formats come first, and are filled in below. */
	GOptionEntry options[] = {
		[FORMAT_OPTIONS] = OPTION_TEXT(
			"ranks", 0, &ranks, "Of the timeline: only these, such as 0-3,8", "LIST"),
		OPTION_TEXT("from", 0, &from, "Of the timeline: only from so long after MPI_Init",
			    "TIME"),
		OPTION_TEXT("to", 0, &to, "Of the timeline: only up to then", "TIME"),
		OPTION_TEXT("run", 0, &run,
			    "Of the timeline: this run of the job, not the costliest", "NUMBER"),
		OPTION_FLAG("source", 0, &source,
			    "Of the web page: add the lines of source around each call"),
		OPTION_FLAG("all", 0, &everything, "List every run, function and call site"),
		OPTION_TEXTS("exe", 0, &executables,
			     "Take missing source lines from this copy of the program or a library",
			     "PATH"),
		{0},
	};
	const struct command_syntax syntax = {
		"[JOB[.STEP]|FILE|DIR]",
		"Print where a job's MPI time went: by default that of the job that you are "
		"in,\nor else of your latest.",
		options,
		0,
		1,
		"show --html 123 >123.html\nSaves the report of job 123 as a web page.",
		"of the JSON: job, state, allocation, ending, nodes, budget, efficiency, findings "
		"and runs; of each run: functions, sites, regions, matrix, whereabouts and ranks"};
	g_autofree char *latest = NULL;
	/* This is read now, since root clears its environment when it becomes the profile's owner.
	 */
	g_autofree char *mpip = g_strdup(g_getenv(MPIP_VARIABLE));
	g_auto(GStrv) operands = NULL;
	g_autoptr(profile_t) profile = NULL;
	const struct format *format;
	struct show_request request;

	for (size_t i = 0; i < FORMAT_OPTIONS; i++)
		options[i] = (GOptionEntry)OPTION_FLAG(formats[i].option, 0, &is_given[i],
						       formats[i].help);
	operands = command_line_parse(arguments, &syntax, error);
	if (!operands || !choose_format(is_given, &format, error))
		return STATUS_ERROR;
	request = (struct show_request){everything, mpip, source, .run = run};
	if (format->show != show_timeline && format->show != show_html && (ranks || from || to))
		fail(error, "--ranks, --from and --to go with --timeline or --html");
	else if (format->show != show_timeline && run)
		fail(error, "--run goes with --timeline");
	else if (format->show != show_html && source)
		fail(error, "--source goes with --html");
	else if (show_parse_selection(ranks, from, to, &request.selection, &ranges, error) &&
		 (operands[0] || (latest = latest_job(error))))
		profile = profile_lookup(latest ? latest : operands[0], error);
	if (!profile || (executables && !resolve_with(profile, executables, error)))
		return STATUS_ERROR;
	profile_sort(profile);
	return format->show(profile, &request, error) ? STATUS_SUCCESS : STATUS_ERROR;
}
