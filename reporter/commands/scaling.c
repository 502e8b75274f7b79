/* `mpi-profile scaling`: compares jobs of one program at several sizes. */
#include <stdio.h>

#include "reporter/analysis/findings/findings.h"
#include "reporter/commands/command_line.h"
#include "reporter/commands/commands.h"
#include "reporter/commands/profile_lookup.h"
#include "reporter/render/html/scaling_page.h"
#include "reporter/render/text/scaling_report.h"
#include "reporter/util/error.h"

enum {
	MAX_JOBS = 256
};

static const char *first_finding(const struct profile *profile)
{
	g_autoptr(budget_t) budget = budget_of(profile);
	g_autoptr(GPtrArray) findings = findings_of(profile, budget);

	return findings->len ? findings_at(findings, 0)->kind : NULL;
}

int command_scaling(char **arguments, GError **error)
{
	gboolean is_weak = false;
	gboolean as_json = false;
	gboolean as_page = false;
	const GOptionEntry options[] = {
		OPTION_FLAG("weak", 0, &is_weak, "The problem grows in step with the size"),
		OPTION_FLAG("json", 0, &as_json, "Print JSON"),
		OPTION_FLAG("html", 0, &as_page, "Print a web page with plots"),
		{0},
	};
	const struct command_syntax syntax = {
		"JOB...",
		"Print how a program scales, and which size to use. Each JOB may also be a "
		"step,\na file or a directory.",
		options,
		0,
		UINT_MAX - 1,
		"scaling 121 122 123\nCompares three jobs that have solved one problem on "
		"different numbers of CPUs.",
		"of the JSON: weak, size_by, limit, serial_share, repeated_work_seconds, "
		"recommended and jobs; of each job: id, ranks, cpus, elapsed_seconds, speedup, "
		"scaling_efficiency, core_hours, finding and lost_seconds"};
	g_auto(GStrv) operands = command_line_parse(arguments, &syntax, error);
	g_autoptr(GPtrArray) profiles = NULL;
	g_auto(scaling_t) scaling = {0};
	g_autofree char *report = NULL;

	if (!operands)
		return STATUS_ERROR;
	if (as_json && as_page)
		fail(error, "give only one of --json and --html");
	else if (g_strv_length(operands) < 2)
		fail(error, "too few jobs: scaling takes at least two, of different sizes");
	else if (g_strv_length(operands) > MAX_JOBS)
		fail(error, "too many jobs: scaling takes at most %d", MAX_JOBS);
	else
		profiles = profile_lookup_several(operands, error);
	if (!profiles || !scaling_of(&scaling, profiles, operands, is_weak, error))
		return STATUS_ERROR;
	array_for_each(struct scaled_job, job, scaling.jobs)
		job->finding = first_finding(job->profile);
	if (as_page) {
		scaling_page_print(stdout, &scaling);
		return STATUS_SUCCESS;
	}
	report = as_json ? scaling_json(&scaling) : scaling_text(&scaling);
	printf("%s%s", report, as_json ? "\n" : "");
	return STATUS_SUCCESS;
}
