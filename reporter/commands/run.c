#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/launch.h"
#include "reporter/collect/merge.h"
#include "reporter/collect/reduce.h"
#include "reporter/commands/commands.h"
#include "reporter/commands/find.h"
#include "reporter/commands/setup.h"
#include "reporter/commands/supervise.h"
#include "reporter/error.h"
#include "reporter/log.h"
#include "reporter/render/text.h"
#include "reporter/store/files.h"
#include "reporter/store/profile_file.h"

struct launch {
	char options[LAUNCH_OPTIONS_BYTES];
	const char *output;
	bool everything;
	struct config config;
	char spool[sizeof("/dev/shm/mpi-profile.XXXXXX")];
};

/* Better to refuse now than to lose the profile of a long run. */
static bool check_output(const char *path, GError **error)
{
	g_autofree char *directory = g_path_get_dirname(path);
	struct stat existing;

	if (!path[0] || (lstat(path, &existing) == 0 && !S_ISREG(existing.st_mode)))
		return fail(error, "--output must name a regular file, which '%s' is not", path);
	return access(directory, W_OK | X_OK) == 0 || fail(error, "cannot write %s: %m", path);
}

static bool prepare(struct launch *launch, GError **error)
{
	g_autoptr(GError) unread = NULL;
	struct message fault;

	/* All that we need of the config is the library's place, which has a default. */
	if (!setup_config(&launch->config, &unread))
		log_note("ignoring a fault in the config: %s", unread->message);
	if (launch_library_check(launch->config.library, &fault) < 0)
		return fail(error, "%s", fault.text);
	return g_mkdtemp(launch->spool) || fail(error, "cannot create a directory in /dev/shm: %m");
}

static char **profiled_environment(const struct launch *launch)
{
	char *preload = launch_preload(g_getenv("LD_PRELOAD"), launch->config.library);
	char **environment = g_environ_unsetenv(g_get_environ(), LAUNCH_OPTIONS_VARIABLE);

	environment = g_environ_unsetenv(environment, LAUNCH_DEFAULT_VARIABLE);
	if (preload)
		environment = g_environ_setenv(environment, "LD_PRELOAD", preload, true);
	free(preload);
	if (launch->options[0])
		environment = g_environ_setenv(environment, LAUNCH_OPTIONS_VARIABLE,
					       launch->options, true);
	return g_environ_setenv(environment, LAUNCH_SPOOL_VARIABLE, launch->spool, true);
}

static bool report(const struct launch *launch, GError **error)
{
	g_autoptr(profile_t) profile = reduce_directory(launch->spool, error);
	g_autofree char *text = NULL;

	files_empty(launch->spool);
	rmdir(launch->spool);
	if (!profile)
		return false;
	merge_lines(profile, NULL);
	if (profile_state(profile) == PROFILE_NO_MPI) {
		log_note("no profile: the profiler saw no MPI program start on this "
			 "host; " FIND_NO_MPI_HINT);
	} else {
		text = text_render(profile, launch->everything);
		fprintf(stderr, "\n%s", text);
	}
	/* Even an empty profile is written, so that the file of an earlier run cannot pass for it.
	 */
	return !launch->output || profile_file_save(profile, launch->output, error);
}

/* From here on, no trouble of ours changes what the command does or how it ends. */
static int run_command(struct launch *launch, char **command)
{
	g_autoptr(GError) trouble = NULL;
	g_auto(GStrv) environment = NULL;
	int wait_status;

	if (!prepare(launch, &trouble)) {
		log_note("not profiling: %s", trouble->message);
		return supervise_end_alike(supervise(command, environ));
	}
	if (launch_options_ignored(launch->options))
		log_note(LAUNCH_OPTIONS_IGNORED "%s", launch_options_ignored(launch->options));
	environment = profiled_environment(launch);
	wait_status = supervise(command, environment);
	if (!report(launch, &trouble))
		log_error(trouble);
	return supervise_end_alike(wait_status);
}

int command_run(char **arguments, GError **error)
{
	g_autofree char *list = NULL;
	g_autofree char *output = NULL;
	gboolean everything = false;
	const GOptionEntry options[] = {
		{"opts", 0, 0, G_OPTION_ARG_FILENAME, &list, "As --mpi-profile-opts of srun",
		 "LIST"},
		{"output", 0, 0, G_OPTION_ARG_FILENAME, &output,
		 "Save the profile, for `mpi-profile show FILE`", "FILE"},
		{"all", 0, 0, G_OPTION_ARG_NONE, &everything,
		 "List every run, function and call site", NULL},
		{0},
	};
	const struct command_syntax syntax = {"-- COMMAND...",
					      "Profile the MPI ranks that COMMAND starts on this "
					      "host, and report on standard error.",
					      options, 1, UINT_MAX};
	g_auto(GStrv) command = setup_parse(arguments, &syntax, error);
	struct launch launch = {
		.output = output, .everything = everything, .spool = "/dev/shm/mpi-profile.XXXXXX"};
	struct message fault;

	if (!command || (output && !check_output(output, error)))
		return STATUS_ERROR;
	if (list && launch_options_parse(list, launch.options, &fault) < 0) {
		fail(error, "%s", fault.text);
		return STATUS_ERROR;
	}
	return run_command(&launch, command);
}
