#include <stdio.h>

#include "common/mpip.h"
#include "reporter/analysis/efficiency.h"
#include "reporter/codec/profile_json.h"
#include "reporter/commands/commands.h"
#include "reporter/commands/find.h"
#include "reporter/commands/setup.h"
#include "reporter/commands/show_options.h"
#include "reporter/pipeline/job/merge_parts.h"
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
	merge_lines(profile, paths);
	return true;
}

/* TEXT, this command's MPIP, goes before the job's. */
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

static bool print_as_mpip(const struct profile *profile, const char *text, bool everything,
			  GError **error)
{
	const struct run *costliest = profile_costliest_run(profile);

	if (!costliest)
		return no_profile(error, "no rank of this job has left any figures");
	if (!everything && profile->runs->len > 1)
		log_note("this is the costliest of %u runs; --all gives a report for each",
			 profile->runs->len);
	for (unsigned i = 0; i < profile->runs->len; i++)
		if ((everything || profile->runs->pdata[i] == costliest) &&
		    !print_run_as_mpip(profile->runs->pdata[i], text, error))
			return false;
	return true;
}

int command_show(char **arguments, GError **error)
{
	gboolean as_json = false;
	gboolean as_html = false;
	gboolean as_mpip = false;
	gboolean as_folded = false;
	gboolean as_timeline = false;
	gboolean everything = false;
	g_autofree char *ranks = NULL;
	g_autofree char *from = NULL;
	g_autofree char *to = NULL;
	g_autofree char *run = NULL;
	g_auto(GStrv) executables = NULL;
	const GOptionEntry options[] = {
		{"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print the whole profile as JSON",
		 NULL},
		{"html", 0, 0, G_OPTION_ARG_NONE, &as_html, "Print the report as a web page", NULL},
		{"mpip", 0, 0, G_OPTION_ARG_NONE, &as_mpip, "Print the report as mpiP would", NULL},
		{"folded", 0, 0, G_OPTION_ARG_NONE, &as_folded,
		 "Print the sampled stacks, for flame graph tools", NULL},
		{"timeline", 0, 0, G_OPTION_ARG_NONE, &as_timeline, "Print the trace, for Perfetto",
		 NULL},
		{"ranks", 0, 0, G_OPTION_ARG_FILENAME, &ranks,
		 "Of the timeline: only these, such as 0-3,8", "LIST"},
		{"from", 0, 0, G_OPTION_ARG_FILENAME, &from,
		 "Of the timeline: only from so long after MPI_Init", "TIME"},
		{"to", 0, 0, G_OPTION_ARG_FILENAME, &to, "Of the timeline: only up to then",
		 "TIME"},
		{"run", 0, 0, G_OPTION_ARG_FILENAME, &run,
		 "Of the timeline: this run of the job, not the costliest", "NUMBER"},
		{"all", 0, 0, G_OPTION_ARG_NONE, &everything,
		 "List every run, function and call site", NULL},
		{"exe", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &executables,
		 "Take missing source lines from this copy of the program or a library", "PATH"},
		{0},
	};
	const struct command_syntax syntax = {"JOB[.STEP]|FILE|DIR",
					      "Print where a job's MPI time went.", options, 1, 1};
	g_auto(GStrv) operands = setup_parse(arguments, &syntax, error);
	/* Now, since root leaves its environment behind when it becomes the profile's owner. */
	g_autofree char *mpip = g_strdup(g_getenv(MPIP_VARIABLE));
	g_autoptr(profile_t) profile = NULL;
	g_autofree char *report = NULL;

	if (operands && as_json + as_html + as_mpip + as_folded + as_timeline > 1)
		fail(error, "give only one of --json, --html, --mpip, --folded and --timeline");
	else if (operands && !as_timeline && (ranks || from || to || run))
		fail(error, "--ranks, --from, --to and --run go with --timeline");
	else if (operands)
		profile = find_profile(operands[0], error);
	if (!profile || (executables && !resolve_with(profile, executables, error)))
		return STATUS_ERROR;
	profile_sort(profile);
	if (as_mpip)
		return print_as_mpip(profile, mpip, everything, error) ? STATUS_SUCCESS
								       : STATUS_ERROR;
	if (as_folded)
		return show_folded(profile, error) ? STATUS_SUCCESS : STATUS_ERROR;
	if (as_timeline)
		return show_timeline(profile, &(struct timeline_wishes){ranks, from, to, run},
				     error)
			       ? STATUS_SUCCESS
			       : STATUS_ERROR;
	if (as_html) {
		job_page_print(stdout, profile, everything);
		return STATUS_SUCCESS;
	}
	report = as_json ? profile_encode(profile, PROFILE_INDENTED)
			 : report_render(profile, everything);
	printf("%s%s", report, as_json ? "\n" : "");
	return STATUS_SUCCESS;
}
