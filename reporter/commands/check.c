#include <stdio.h>

#include "reporter/check/checkup.h"
#include "reporter/commands/commands.h"
#include "reporter/commands/setup.h"
#include "reporter/error.h"
#include "reporter/render/words.h"

static void check_host(struct checkup *checkup)
{
	checkup_settings(checkup);
	checkup_programs(checkup);
	checkup_spool(checkup);
	checkup_store(checkup);
	checkup_units(checkup);
	checkup_clock(checkup);
	checkup_accounting(checkup);
}

static bool wants_nodes;
static const char *node_list; /* NULL for all */

static gboolean note_nodes(const char *option, const char *list, void *unused, GError **error)
{
	wants_nodes = true;
	node_list = g_intern_string(list);
	return true;
}

static void print_counts(const struct checkup *checkup)
{
	g_autofree char *faults = words_count(checkup->counts[VERDICT_FAULT], "fault");
	g_autofree char *warnings = words_count(checkup->counts[VERDICT_WARNING], "warning");

	printf("%s, %s\n", faults, warnings);
}

int command_check(char **arguments, GError **error)
{
	g_autofree char *partition = NULL;
	g_autofree char *account = NULL;
	gboolean wants_job = false;
	const GOptionEntry options[] = {
		{"nodes", 0, G_OPTION_FLAG_OPTIONAL_ARG | G_OPTION_FLAG_FILENAME,
		 G_OPTION_ARG_CALLBACK, note_nodes,
		 "Also check the compute nodes that are free: all, or those in LIST", "LIST"},
		{"job", 0, 0, G_OPTION_ARG_NONE, &wants_job,
		 "Also follow a tiny job, or else COMMAND, to its summary", NULL},
		{"partition", 'p', 0, G_OPTION_ARG_FILENAME, &partition,
		 "Run those jobs in PARTITION", "PARTITION"},
		{"account", 'A', 0, G_OPTION_ARG_FILENAME, &account, "Charge them to ACCOUNT",
		 "ACCOUNT"},
		{0},
	};
	const struct command_syntax syntax = {"[-- [SRUN-OPTION...] COMMAND...]",
					      "Test the installation, and say what to fix.",
					      options, 0, UINT_MAX};
	g_auto(GStrv) command = setup_parse(arguments, &syntax, error);
	struct placement placement = {partition, account};
	struct checkup checkup = {0};

	if (!command || (*command && !wants_job && !fail(error, "a command needs --job")))
		return STATUS_ERROR;
	check_host(&checkup);
	if (wants_nodes)
		checkup_nodes(&checkup, &placement, node_list);
	if (wants_job)
		checkup_job(&checkup, &placement, node_list, command);
	print_counts(&checkup);
	return checkup.counts[VERDICT_FAULT] ? STATUS_ERROR : STATUS_SUCCESS;
}

/* mpi-profile check-node NODE */
int command_check_node(char **arguments, GError **error)
{
	struct checkup checkup = {.node = arguments[1]};

	if (!checkup.node) {
		fail(error, SETUP_NOT_FOR_PEOPLE);
		return STATUS_ERROR;
	}
	check_host(&checkup);
	return STATUS_SUCCESS;
}
