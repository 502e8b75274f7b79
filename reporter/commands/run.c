/* `mpi-profile run`: profiles a command without the plugin. It sets up the environment and the
 * directory for rank files itself, runs the command, and prints the report. */
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/task_env.h"
#include "common/watcher.h"
#include "reporter/commands/command_line.h"
#include "reporter/commands/commands.h"
#include "reporter/commands/profile_lookup.h"
#include "reporter/commands/run_directory.h"
#include "reporter/commands/run_environment.h"
#include "reporter/commands/settings.h"
#include "reporter/commands/supervise.h"
#include "reporter/pipeline/job/merge_parts.h"
#include "reporter/pipeline/node/collect.h"
#include "reporter/render/text/report.h"
#include "reporter/store/profile_file.h"
#include "reporter/util/error.h"
#include "reporter/util/files.h"
#include "reporter/util/log.h"

#define LOCAL_PARENT "/dev/shm"

struct launch {
	char options[JOB_OPTIONS_BYTES];
	const char *output;
	bool everything;
	struct config config;
	const char *parent; /* where the directory is to be made; NULL unless --dir was given */
	char *directory;
	bool is_shared; /* other hosts share the directory */
	char *reporter;
};

/* It is better to refuse now than to lose the profile of a long run. */
static bool check_output(const char *path, GError **error)
{
	g_autofree char *directory = g_path_get_dirname(path);
	struct stat existing;

	if (!path[0] || (lstat(path, &existing) == 0 && !S_ISREG(existing.st_mode)))
		return fail(error, "--output must name a regular file, which '%s' is not", path);
	return access(directory, W_OK | X_OK) == 0 || fail(error, "cannot write %s: %m", path);
}

static bool check_parent(const char *path, GError **error)
{
	return (g_mkdir_with_parents(path, 0700) == 0 && access(path, W_OK | X_OK) == 0) ||
	       fail(error, "cannot write in '%s': %m", path);
}

static bool make_directory(struct launch *launch, char **command, GError **error)
{
	g_autoptr(GError) failure = NULL;

	if (launch->parent || run_directory_must_be_shared(command))
		launch->directory =
			run_directory_make(launch->parent ? launch->parent : ".", &failure);
	launch->is_shared = launch->directory != NULL;
	if (failure)
		log_note("profiling only the ranks on this host: %s; --dir names another place",
			 failure->message);
	if (!launch->is_shared)
		launch->directory = run_directory_make(LOCAL_PARENT, error);
	return launch->directory != NULL;
}

static bool prepare(struct launch *launch, char **command, GError **error)
{
	g_autoptr(GError) failure = NULL;
	struct error_text fault;

	/* All that we need of the config is the library's path, which has a default. */
	if (!settings_load_file(&launch->config, NULL, &failure))
		log_note("ignoring a fault in the config: %s", failure->message);
	if (task_env_check_library(launch->config.library, &fault) < 0)
		return fail(error, "%s", fault.text);
	launch->reporter = g_file_read_link("/proc/self/exe", error);
	return launch->reporter && make_directory(launch, command, error);
}

static void print_report(const struct launch *launch, const struct profile *profile)
{
	g_autofree char *text = NULL;
	bool lacks_ranks = false;

	if (profile_state(profile) == PROFILE_NO_MPI) {
		log_note("no profile: the profiler saw no MPI program start%s; " NO_MPI_HINT,
			 launch->is_shared ? "" : " on this host");
		return;
	}
	text = report_render(profile, launch->everything);
	fprintf(stderr, "\n%s", text);
	pointers_for_each(const struct run, run, profile->runs)
		lacks_ranks |= run->ranks->len < run->size;
	if (lacks_ranks && !profile->damaged_files)
		log_note("ranks on other hosts are seen only if these share the directory that "
			 "--dir names");
}

/* The states are Slurm's. A command that was interrupted or told to end has not failed. */
static struct ending ending_of_command(int wait_status)
{
	bool was_stopped = WIFSIGNALED(wait_status) &&
			   (WTERMSIG(wait_status) == SIGINT || WTERMSIG(wait_status) == SIGTERM);

	return ending_of(was_stopped   ? "CANCELLED"
			 : wait_status ? "FAILED"
				       : "COMPLETED",
			 (uint32_t)wait_status);
}

static bool report(const struct launch *launch, int wait_status, GError **error)
{
	g_autoptr(profile_t) profile = collect_directory(launch->directory, error);

	if (profile)
		profile_stop(profile);
	/* The rank files are removed before the slow work, since we may be killed next. A shared
	 * directory stays if the profile is partial, since other hosts may not have written all
	 * that they have. */
	if (!launch->is_shared || (profile && profile_state(profile) != PROFILE_PARTIAL)) {
		files_empty(launch->directory);
		rmdir(launch->directory);
	}
	if (!profile)
		return false;
	profile->ending = ending_of_command(wait_status);
	merge_complete_alone(profile, NULL);
	print_report(launch, profile);
	/* Even an empty profile is written, so that the file of an earlier run cannot pass for it.
	 */
	return !launch->output ||
	       profile_file_save(profile, PROFILE_COMPACT, launch->output, error);
}

static int run_profiled(const struct launch *launch, char **command)
{
	g_auto(GStrv) environment =
		run_environment(launch->config.library, launch->directory, launch->options,
				launch->is_shared ? launch->reporter : NULL);
	struct watcher watcher = {.reporter = launch->reporter,
				  .environment = environ,
				  .directory = launch->directory,
				  .uid = geteuid(),
				  .gid = getegid()};
	int wait_status;

	if (launch->is_shared) {
		g_autofree char *quoted = g_shell_quote(launch->directory);

		log_note("if this is killed before its report, run: mpi-profile show %s", quoted);
		return supervise(command, environment);
	}
	watcher_start(&watcher);
	wait_status = supervise(command, environment);
	watcher_stop(&watcher);
	return wait_status;
}

/* From here on, no failure of ours changes what the command does or how it ends. */
static int run_command(struct launch *launch, char **command)
{
	g_autoptr(GError) failure = NULL;
	int wait_status;

	if (!prepare(launch, command, &failure)) {
		log_note("not profiling: %s", failure->message);
		return supervise_mirror_exit(supervise(command, environ));
	}
	wait_status = run_profiled(launch, command);
	if (!report(launch, wait_status, &failure))
		log_error(failure);
	return supervise_mirror_exit(wait_status);
}

int command_run(char **arguments, GError **error)
{
	g_autofree char *list = NULL;
	g_autofree char *output = NULL;
	g_autofree char *parent = NULL;
	gboolean everything = false;
	const GOptionEntry options[] = {
		OPTION_TEXT("opts", 0, &list, "As --mpi-profile-opts of srun", "LIST"),
		OPTION_TEXT("output", 0, &output, "Save the profile, for `mpi-profile show FILE`",
			    "FILE"),
		OPTION_TEXT("dir", 0, &parent,
			    "Collect the ranks of all hosts in DIR, which they share", "DIR"),
		OPTION_FLAG("all", 0, &everything, "List every run, function and call site"),
		{0},
	};
	const struct command_syntax syntax = {
		"-- COMMAND...",
		"Profile the MPI ranks that COMMAND starts, and report on standard error.", options,
		1, UINT_MAX};
	g_auto(GStrv) command = command_line_parse(arguments, &syntax, error);
	struct launch launch = {.output = output, .everything = everything, .parent = parent};
	struct error_text fault;
	int status;

	if (!command || (output && !check_output(output, error)) ||
	    (parent && !check_parent(parent, error)))
		return STATUS_ERROR;
	if (list && job_options_parse(list, launch.options, &fault) < 0) {
		fail(error, "%s", fault.text);
		return STATUS_ERROR;
	}
	status = run_command(&launch, command);
	g_free(launch.directory);
	g_free(launch.reporter);
	return status;
}
