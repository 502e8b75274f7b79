/* The commands that run a watcher, the process that notes when ranks end or are suspended.
 *
 *   mpi-profile watch DIRECTORY UID GID [JOB PLUGSTACK-WORD...]
 *   mpi-profile watch-host DIRECTORY
 *
 * The plugin starts the first for a step, and `run` starts it without a job. Under `run` across
 * hosts, a rank starts the second. Both start with every signal blocked, and keep it so: what ends
 * the job must not end them first.
 */
#include "reporter/pipeline/node/watch.h"

#include <sys/resource.h>
#include <unistd.h>

#include "common/descriptors.h"
#include "reporter/commands/command_line.h"
#include "reporter/commands/commands.h"
#include "reporter/commands/settings.h"
#include "reporter/pipeline/node/ended_job.h"
#include "reporter/util/child.h"

enum {
	LOCK_FD = 3,
	MAX_MEMORY_BYTES = 1 << 30, /* outside the job's cgroup, nothing else limits it */
};

/* The watcher keeps a descriptor for each rank of the node. */
static void allow_many_descriptors(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

int command_watch(char **arguments, GError **error)
{
	struct progress_watch progress = {.job_words = arguments + 4};
	struct user user = {0};

	if (!command_line_parse_id(arguments[2], &user.uid, error) ||
	    !command_line_parse_id(arguments[3], &user.gid, error))
		return STATUS_ERROR;
	if (progress.job_words[0]) {
		g_autofree char *job_dir = g_path_get_dirname(arguments[1]);
		struct config config;

		settings_load_file(&config, arguments + 5, NULL);
		progress.site_stall_s = config.stall_program[0] ? config.stall_s : 0;
		ended_job_read_groups(&user, job_dir);
	}
	allow_many_descriptors();
	child_limit_memory(MAX_MEMORY_BYTES);
	if (!user_become_without_lookup(&user, error))
		return STATUS_ERROR;
	watch_spool(arguments[1], progress, STDERR_FILENO);
}

int command_watch_host(char **arguments, GError **error)
{
	allow_many_descriptors();
	/* A launcher waits until every holder has closed the rank's output. */
	if (descriptors_keep_only(STDIN_FILENO, LOCK_FD) == 0 && chdir("/") == 0)
		watch_host(arguments[1], LOCK_FD);
	return STATUS_SUCCESS;
}
