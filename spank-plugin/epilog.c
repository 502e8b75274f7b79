/* A crash or a timeout in an epilog drains the node. So the work is done by the reporter, in a
 * process that Slurm neither waits for nor kills, and we only listen to it for a while. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/config.h"
#include "common/detach.h"
#include "common/spool.h"
#include "spank-plugin/contexts.h"
#include "spank-plugin/spool.h"

enum {
	PATIENCE_MS = 5000,
	FIXED_ARGUMENTS = 6
};

static char *variable_or(const char *name, char *fallback)
{
	char *value = getenv(name);

	return value && value[0] ? value : fallback;
}

/* Puts NAME=VALUE in ENTRY, if we have that variable. Returns the next free entry. */
static char **pass_on(char **entry, const char *name)
{
	char *value = getenv(name);

	if (value)
		*entry++ = value - strlen(name) - 1;
	return entry;
}

/* Returns our end of the reporter's standard error, or -1. */
static int start_reporter(char *reporter, uint32_t job_id, int word_count, char *words[],
			  const struct cgroup_exits *exits)
{
	char job[16];
	char *fixed[FIXED_ARGUMENTS] = {
		reporter,
		"epilog",
		variable_or("SLURM_CLUSTER_NAME", "cluster"),
		variable_or("SLURMD_NODENAME", "node"),
		job,
		variable_or("SLURM_HET_JOB_ID", job),
	};
	/* The epilog's own environment holds variables that the user chose. */
	char *environment[3] = {NULL};
	char **arguments = calloc(FIXED_ARGUMENTS + word_count + 1, sizeof(*arguments));
	int fd;

	snprintf(job, sizeof(job), "%u", job_id);
	pass_on(pass_on(environment, "SLURM_CONF"), "SLURM_SACK_SOCKET");
	if (!arguments)
		return -1;
	memcpy(arguments, fixed, sizeof(fixed));
	for (int i = 0; i < word_count; i++)
		arguments[FIXED_ARGUMENTS + i] = words[i];
	fd = detach_start(arguments, environment, false, exits).fd;
	free(arguments);
	return fd;
}

/* The reporter closes its standard error once the node's part is safe. Returns whether it did so
 * in time. What it said goes to slurmd's log. */
static bool await_reporter(int fd)
{
	char said[4096];
	bool closed = detach_await(fd, PATIENCE_MS, said, sizeof(said));
	char *rest;

	for (char *line = strtok_r(said, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
		slurm_error("%s", line);
	return closed;
}

void epilog_run(spank_t spank, int word_count, char *words[])
{
	static struct config config;
	static struct cgroup_exits exits;
	struct message obstacle;
	struct message ignored;
	char job_dir[PATH_MAX + 32];
	uint32_t job_id;
	int fd;

	if (spank_get_item(spank, S_JOB_ID, &job_id) != ESPANK_SUCCESS)
		return;
	/* A faulty config still gives the spool's place; the reporter names the fault. */
	config_load(&config, NULL, word_count, words, &ignored);
	/* The spool decides, not the option: one step may have asked where the job did not. */
	snprintf(job_dir, sizeof(job_dir), "%s/" SPOOL_JOB_FORMAT, config.spool_dir, job_id);
	if (access(job_dir, F_OK) < 0 || spool_remove_if_unused(job_dir))
		return;
	/* With PrologFlags=RunInJob, we are in the cgroup of the job's extern step. */
	if (cgroup_find_exits(&exits, &obstacle) < 0) {
		slurm_error("mpi-profile: job %u is left to `mpi-profile flush`: %s", job_id,
			    obstacle.text);
		return;
	}
	fd = start_reporter(config.reporter, job_id, word_count, words, &exits);
	if (fd < 0) {
		slurm_error("mpi-profile: job %u: cannot start the reporter", job_id);
		return;
	}
	if (!await_reporter(fd))
		slurm_info("mpi-profile: job %u: the reporter goes on in the background", job_id);
	close(fd);
}
