/* `mpi-profile run`: profiles a command without the plugin. It sets up the environment and the
 * directory for rank files itself, runs the command, and prints the report. */
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/spool.h"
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
	struct error_text fault;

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

/* What has been passed on of the notices that `mpi-profile stall` leaves in the directory. */
struct stall_relay {
	const char *directory;
	size_t printed_bytes;
	bool has_cancelled;
};

/* Prints any new notice, and returns whether the command is to be ended. */
static bool relay_stall(void *data)
{
	struct stall_relay *relay = data;
	g_autofree char *notice_path =
		g_build_filename(relay->directory, SPOOL_STALL_NOTICE_NAME, NULL);
	g_autofree char *cancel_path =
		g_build_filename(relay->directory, SPOOL_STALL_CANCEL_NAME, NULL);
	g_autofree char *text = NULL;
	size_t length = 0;

	if (!files_look_up(notice_path, NULL) ||
	    !g_file_get_contents(notice_path, &text, &length, NULL))
		return false;
	if (length > relay->printed_bytes)
		fputs(text + relay->printed_bytes, stderr);
	relay->printed_bytes = length;
	relay->has_cancelled = files_look_up(cancel_path, NULL);
	return relay->has_cancelled;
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
	supervise_check *check = strstr(launch->options, JOB_OPTION_STALL) ? relay_stall : NULL;
	struct stall_relay relay = {.directory = launch->directory};
	int wait_status;

	if (launch->is_shared) {
		g_autofree char *quoted = g_shell_quote(launch->directory);

		log_note("if this is killed before its report, run: mpi-profile show %s", quoted);
	} else {
		watcher_start(&watcher);
	}
	wait_status = supervise(command, environment, check, &relay);
	if (!launch->is_shared)
		watcher_stop(&watcher);
	/* MPICH's launcher may report success after SIGTERM. */
	return relay.has_cancelled && wait_status == 0 ? W_EXITCODE(128 + SIGTERM, 0) : wait_status;
}

/* From here on, no failure of ours changes what the command does or how it ends. */
static int run_command(struct launch *launch, char **command)
{
	g_autoptr(GError) failure = NULL;
	int wait_status;

	if (!prepare(launch, command, &failure)) {
		log_note("not profiling: %s", failure->message);
		return supervise_mirror_exit(supervise(command, environ, NULL, NULL));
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
		"Profile the MPI ranks that COMMAND starts, and report on standard error.",
		options,
		1,
		UINT_MAX,
		.example = "run --opts=stall=10min,cancel -- mpirun -n 4 ./app\nProfiles four "
			   "ranks, and ends "
			   "them if they make no progress for ten minutes."};
	g_auto(GStrv) command = command_line_parse(arguments, &syntax, error);
	struct launch launch = {.output = output, .everything = everything, .parent = parent};
	g_autoptr(GError) failure = NULL;
	struct error_text fault;
	int status;

	if (!command || (output && !check_output(output, error)) ||
	    (parent && !check_parent(parent, error)))
		return STATUS_ERROR;
	/* All that we need of the config has a default. */
	if (!settings_load_file(&launch.config, NULL, &failure))
		log_note("ignoring a fault in the config: %s", failure->message);
	if (list && job_options_parse(list, launch.config.stall_s, launch.options, &fault) < 0) {
		fail(error, "%s", fault.text);
		return STATUS_ERROR;
	}
	status = run_command(&launch, command);
	g_free(launch.directory);
	g_free(launch.reporter);
	return status;
}
