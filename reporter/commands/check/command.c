/* `mpi-profile check`, and `check-node`, which it runs on the compute nodes. */
#include <stdio.h>

#include "reporter/commands/check/checks.h"
#include "reporter/commands/command_line.h"
#include "reporter/commands/commands.h"
#include "reporter/util/error.h"
#include "reporter/util/format.h"

static void check_host(struct checks *checks)
{
	check_settings(checks);
	check_programs(checks);
	check_spool(checks);
	check_store(checks);
	check_units(checks);
	check_clock(checks);
	check_accounting(checks);
}

static bool wants_nodes;
static const char *node_list; /* NULL for all */

static gboolean note_nodes(const char *option, const char *list, void *unused, GError **error)
{
	wants_nodes = true;
	node_list = g_intern_string(list);
	return true;
}

static void print_counts(const struct checks *checks)
{
	g_autofree char *faults = format_count(checks->counts[VERDICT_FAULT], "fault");
	g_autofree char *warnings = format_count(checks->counts[VERDICT_WARNING], "warning");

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
		OPTION_FLAG("job", 0, &wants_job,
			    "Also follow a tiny job, or else COMMAND, to its summary"),
		OPTION_TEXT("partition", 'p', &partition, "Run those jobs in PARTITION",
			    "PARTITION"),
		OPTION_TEXT("account", 'A', &account, "Charge them to ACCOUNT", "ACCOUNT"),
		{0},
	};
	const struct command_syntax syntax = {
		"[-- [SRUN-OPTION...] COMMAND...]",
		"Test the installation, and say what to fix.",
		options,
		0,
		UINT_MAX,
		.example = "check -- -N2 ./app\nTests the installation, and "
			   "then a profiled job of ./app on two nodes."};
	g_auto(GStrv) command = command_line_parse(arguments, &syntax, error);
	struct placement placement = {partition, account};
	struct checks checks = {0};

	if (!command || (*command && !wants_job && !fail(error, "a command needs --job")))
		return STATUS_ERROR;
	check_host(&checks);
	if (wants_nodes)
		check_nodes(&checks, &placement, node_list);
	if (wants_job)
		check_job(&checks, &placement, node_list, command);
	print_counts(&checks);
	return checks.counts[VERDICT_FAULT] ? STATUS_ERROR : STATUS_SUCCESS;
}

/* mpi-profile check-node NODE */
int command_check_node(char **arguments, GError **error)
{
	struct checks checks = {.node = arguments[1]};

	check_host(&checks);
	return STATUS_SUCCESS;
}
