#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "build-config.h"
#include "reporter/commands/commands.h"
#include "reporter/commands/setup.h"
#include "reporter/util/error.h"
#include "reporter/util/log.h"

static const struct command {
	const char *name;
	int (*run)(char **arguments, GError **error);
	const char *help; /* NULL for one that is not for people */
} commands[] = {
	{"show", command_show, "print the report of a job, or of a saved profile"},
	{"top", command_top, "watch where the ranks of a running job are"},
	{"diff", command_diff, "print what changed between two jobs"},
	{"run", command_run, "profile a command without the plugin"},
	{"list", command_list, "print a line for each job, from accounting"},
	{"site", command_site, "rank users, programs or accounts by the core-hours lost in MPI"},
	{"init", command_init, "create the site's store"},
	{"check", command_check, "test the installation, and say what to fix"},
	{"flush", command_flush, "complete what an outage has left undone"},
	{"prune", command_prune, "remove old profiles from the store"},
	{"check-node", command_check_node, NULL},
	{"epilog", command_epilog, NULL},
	{"watch", command_watch, NULL},
	{"watch-host", command_watch_host, NULL},
	{"snapshot", command_snapshot, NULL},
};

static void print_help(FILE *to)
{
	fputs("Usage: mpi-profile COMMAND [OPTION...]\n\n", to);
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
		if (commands[i].help)
			fprintf(to, "  %-7s%s\n", commands[i].name, commands[i].help);
	fputs("\nTo profile a job, add --mpi-profile to srun, sbatch or salloc.\n"
	      "See `mpi-profile COMMAND --help` and mpi-profile(1).\n",
	      to);
}

static int dispatch(char **arguments, GError **error)
{
	const char *name = arguments[0];

	if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, name)) {
		print_help(stdout);
		return STATUS_SUCCESS;
	}
	if (g_strv_contains((const char *[]){"--version", "-V", NULL}, name)) {
		puts(PACKAGE_STRING);
		return STATUS_SUCCESS;
	}
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
		if (strcmp(name, commands[i].name) != 0)
			continue;
		if (commands[i].help || commands[i].run == command_check_node)
			setup_slurm_commands();
		return commands[i].run(arguments, error);
	}
	fail(error, "unknown command '%s'; see `mpi-profile --help`", name);
	return STATUS_ERROR;
}

int main(int argc, char **argv)
{
	g_autoptr(GError) error = NULL;
	int status;

	/* Only the character set: numbers and messages are the same everywhere. */
	setlocale(LC_CTYPE, "");
	if (argc < 2) {
		print_help(stderr);
		return STATUS_ERROR;
	}
	status = dispatch(argv + 1, &error);
	if (!error && (fflush(stdout) != 0 || ferror(stdout)))
		fail(&error, "cannot write the output: %m");
	if (!error)
		return status;
	log_error(error);
	return g_error_matches(error, REPORTER_ERROR, REPORTER_ERROR_NO_PROFILE) ? STATUS_NO_PROFILE
										 : STATUS_ERROR;
}
