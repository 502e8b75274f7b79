#include "reporter/render/text/diff.h"

#include <stdio.h>

#include "reporter/commands/commands.h"
#include "reporter/commands/find.h"
#include "reporter/commands/setup.h"

int command_diff(char **arguments, GError **error)
{
	gboolean as_json = false;
	gboolean everything = false;
	const GOptionEntry options[] = {
		{"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print all the changes as JSON", NULL},
		{"all", 0, 0, G_OPTION_ARG_NONE, &everything, "List every function and call site",
		 NULL},
		{0},
	};
	const struct command_syntax syntax = {
		"A B",
		"Print what changed from A to B. Each is a job, a step, a file or a directory.",
		options, SIDES, SIDES};
	g_auto(GStrv) operands = setup_parse(arguments, &syntax, error);
	struct profile *profiles[SIDES] = {NULL};
	bool are_found = operands && find_two_profiles(operands, profiles, error);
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
