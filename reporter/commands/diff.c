/* `mpi-profile diff`: compares two profiles. */
#include "reporter/render/text/diff.h"

#include <stdio.h>

#include "reporter/commands/command_line.h"
#include "reporter/commands/commands.h"
#include "reporter/commands/profile_lookup.h"

int command_diff(char **arguments, GError **error)
{
	gboolean as_json = false;
	gboolean everything = false;
	const GOptionEntry options[] = {
		OPTION_FLAG("json", 0, &as_json, "Print all the changes as JSON"),
		OPTION_FLAG("all", 0, &everything, "List every function and call site"),
		{0},
	};
	const struct command_syntax syntax = {
		"A B",
		"Print what changed from A to B. Each is a job, a step, a file or a directory.",
		options, SIDES, SIDES};
	g_auto(GStrv) operands = command_line_parse(arguments, &syntax, error);
	struct profile *profiles[SIDES] = {NULL};
	bool are_found = operands && profile_lookup_pair(operands, profiles, error);
	g_autoptr(profile_t) before = profiles[BEFORE];
	g_autoptr(profile_t) after = profiles[AFTER];
	g_auto(comparison_t) comparison = {0};
	g_autofree char *report = NULL;

	if (!are_found)
		return STATUS_ERROR;
	profile_sort(before);
	profile_sort(after);
	comparison = comparison_of(before, after);
	report = as_json ? diff_json(&comparison) : diff_text(&comparison, operands, everything);
	printf("%s%s", report, as_json ? "\n" : "");
	return STATUS_SUCCESS;
}
