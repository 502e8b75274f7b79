/* `mpi-profile diff`: compares two profiles. */
#include "reporter/render/text/diff.h"

#include <stdio.h>

#include "reporter/commands/command_line.h"
#include "reporter/commands/commands.h"
#include "reporter/commands/profile_lookup.h"
#include "reporter/render/html/diff_page.h"
#include "reporter/util/error.h"

int command_diff(char **arguments, GError **error)
{
	gboolean as_json = false;
	gboolean as_page = false;
	gboolean everything = false;
	const GOptionEntry options[] = {
		OPTION_FLAG("json", 0, &as_json, "Print all the changes as JSON"),
		OPTION_FLAG("html", 0, &as_page, "Print them as a web page"),
		OPTION_FLAG("all", 0, &everything, "List every function and call site"),
		{0},
	};
	const struct command_syntax syntax = {
		"A B",
		"Print what changed from A to B. Each is a job, a step, a file or a directory.",
		options,
		SIDES,
		SIDES,
		"diff 123 124\nShows what has changed from job 123 to job 124.",
		"of the JSON: speedup, functions, sites, a and b; of those two: state, findings, "
		"ranks, elapsed_seconds, work_seconds, core_seconds, mpi_share, wait_share, "
		"parallel, load_balance, communication and budget"};
	g_auto(GStrv) operands = command_line_parse(arguments, &syntax, error);
	g_autoptr(GPtrArray) profiles = NULL;
	g_auto(comparison_t) comparison = {0};
	g_autofree char *report = NULL;

	if (operands && as_json && as_page)
		fail(error, "give only one of --json and --html");
	else if (operands)
		profiles = profile_lookup_several(operands, error);
	if (!profiles)
		return STATUS_ERROR;
	comparison = comparison_of(profiles->pdata[BEFORE], profiles->pdata[AFTER]);
	if (as_page) {
		diff_page_print(stdout, &comparison, operands);
		return STATUS_SUCCESS;
	}
	report = as_json ? diff_json(&comparison) : diff_text(&comparison, operands, everything);
	printf("%s%s", report, as_json ? "\n" : "");
	return STATUS_SUCCESS;
}
