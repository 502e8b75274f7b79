/* The entry point of mpi-profile: it chooses the command, and turns an error into a message and an
 * exit status. */
#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "build-config.h"
#include "reporter/commands/commands.h"
#include "reporter/commands/settings.h"
#include "reporter/util/error.h"
#include "reporter/util/log.h"

static const struct command {
	const char *name;
	int (*run)(char **arguments, GError **error);
	const char *help; /* NULL for an internal command, which only the profiler itself starts */
	unsigned min_operands, max_operands; /* of an internal command; others check their own */
} commands[] = {
	{"show", command_show, .help = "print the report of a job, or of a saved profile"},
	{"top", command_top, .help = "list the running jobs, or watch where the ranks of one are"},
	{"diff", command_diff, .help = "print what changed between two jobs"},
	{"scaling", command_scaling, .help = "print how a program scales, and which size to use"},
	{"history", command_history, .help = "show your runs over time, and why one was slower"},
	{"run", command_run, .help = "profile a command without the plugin"},
	{"list", command_list, .help = "print a line for each job, from accounting"},
	{"site", command_site,
	 .help = "rank users, programs or accounts by the core-hours lost in MPI"},
	{"nodes", command_nodes, .help = "find the nodes that are slow across many jobs"},
	{"init", command_init, .help = "create the site's store"},
	{"check", command_check, .help = "test the installation, and say what to fix"},
	{"flush", command_flush, .help = "complete what an outage has left undone"},
	{"prune", command_prune, .help = "remove old profiles from the store"},
	{"check-node", command_check_node, NULL, 1, UINT_MAX},
	{"epilog", command_epilog, NULL, 4, UINT_MAX},
	{"watch", command_watch, NULL, 3, UINT_MAX},
	{"watch-host", command_watch_host, NULL, 1, 1},
	{"stall", command_stall, NULL, 1, UINT_MAX},
	{"snapshot", command_snapshot, NULL, 2, 2},
};

static void print_help(FILE *to)
{
	fputs("Usage: mpi-profile COMMAND [OPTION...]\n\n", to);
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
		if (commands[i].help)
			fprintf(to, "  %-9s%s\n", commands[i].name, commands[i].help);
	fputs("\nTo profile a job, add --mpi-profile to srun, sbatch or salloc. For example, run\n"
	      "`sbatch --mpi-profile job.sh`, and once the job has ended, `mpi-profile show`.\n"
	      "See `mpi-profile COMMAND --help` and mpi-profile(1).\n",
	      to);
}

static int run(const struct command *command, char **arguments, GError **error)
{
	unsigned count = g_strv_length(arguments + 1);

	if (!command->help && (count < command->min_operands || count > command->max_operands)) {
		fail(error, "this command is started by the profiler itself");
		return STATUS_ERROR;
	}
	if (command->help || command->run == command_check_node)
		settings_apply_slurm_bin_dir();
	return command->run(arguments, error);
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
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
		if (strcmp(name, commands[i].name) == 0)
			return run(&commands[i], arguments, error);
	fail(error, "unknown command '%s'; see `mpi-profile --help`", name);
	return STATUS_ERROR;
}

/* srun closes its standard input before it has us print a report. A pipe that took the number would
 * be lost to the child that it is meant for. The stand-ins cannot be written or inherited. */
static void reserve_standard_descriptors(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", O_RDONLY | O_CLOEXEC);
}

int main(int argc, char **argv)
{
	g_autoptr(GError) error = NULL;
	int status;

	reserve_standard_descriptors();
	/* Only the character set follows the locale. Numbers and messages are the same
	 * everywhere. */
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
	return error_is(error, REPORTER_ERROR_NO_PROFILE) ? STATUS_NO_PROFILE : STATUS_ERROR;
}
