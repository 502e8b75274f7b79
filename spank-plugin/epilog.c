/* A crash or a timeout in an epilog drains the node. So the work is done by the reporter, in a
 * process that Slurm neither waits for nor kills, and we only listen to it for a while. */
#include <slurm/slurm.h>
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
	TIMEOUT_MS = 5000,
	FIXED_ARGUMENTS = 6,
	VARIABLE_BYTES = PATH_MAX + 32,
};

/* Slurm's settings, which slurmstepd holds under this name. Slurm's commands may lack it. */
extern slurm_conf_t slurm_conf __attribute__((weak));

/* Where the job has ended. The last two may be NULL. */
struct ending {
	const char *cluster;
	const char *node;
	const char *leader_id;
	const char *slurm_conf;
};

static const char *variable(const char *name)
{
	const char *value = getenv(name);

	return value && value[0] ? value : NULL;
}

/* Puts NAME=VALUE in TEXT, and that in ENTRY, unless VALUE is NULL. Returns the next free entry. */
static char **pass_on(char **entry, char text[VARIABLE_BYTES], const char *name, const char *value)
{
	if (!value)
		return entry;
	snprintf(text, VARIABLE_BYTES, "%s=%s", name, value);
	*entry = text;
	return entry + 1;
}

/* Returns our end of the reporter's standard error, or -1. */
static int start_reporter(const char *const fixed[FIXED_ARGUMENTS], const char *slurm_conf_path,
			  int word_count, char *words[], const struct cgroup_exits *exits)
{
	static char texts[2][VARIABLE_BYTES];
	/* The epilog's own environment holds variables that the user chose. */
	char *environment[3] = {NULL};
	char **next = pass_on(environment, texts[0], "SLURM_CONF", slurm_conf_path);
	char **arguments = calloc(FIXED_ARGUMENTS + word_count + 1, sizeof(*arguments));
	int fd;

	pass_on(next, texts[1], "SLURM_SACK_SOCKET", variable("SLURM_SACK_SOCKET"));
	if (!arguments)
		return -1;
	memcpy(arguments, fixed, FIXED_ARGUMENTS * sizeof(*fixed));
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
	bool closed = detach_await(fd, TIMEOUT_MS, said, sizeof(said));
	char *rest;

	for (char *line = strtok_r(said, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
		slurm_error("%s", line);
	return closed;
}

static void report_job(spank_t spank, struct ending ending, int word_count, char *words[])
{
	static struct config config;
	static struct cgroup_exits exits;
	struct message obstacle;
	struct message ignored;
	char job_dir[PATH_MAX + 32];
	char job[16];
	char leader[16];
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
	if (cgroup_find_exits(&exits, &obstacle) < 0) {
		slurm_error("mpi-profile: job %u is left to `mpi-profile flush`: %s", job_id,
			    obstacle.text);
		return;
	}
	snprintf(job, sizeof(job), "%u", job_id);
	snprintf(leader, sizeof(leader), "%u", spool_read_leader(job_dir, job_id));
	fd = start_reporter((const char *[]){config.reporter, "epilog", ending.cluster, ending.node,
					     job, ending.leader_id ? ending.leader_id : leader},
			    ending.slurm_conf, word_count, words, &exits);
	if (fd < 0) {
		slurm_error("mpi-profile: job %u: cannot start the reporter", job_id);
		return;
	}
	if (!await_reporter(fd))
		slurm_info("mpi-profile: job %u: the reporter goes on in the background", job_id);
	close(fd);
}

void epilog_run(spank_t spank, int word_count, char *words[])
{
	struct ending ending = {
		.cluster = variable("SLURM_CLUSTER_NAME") ?: "cluster",
		.node = variable("SLURMD_NODENAME") ?: "node",
		.leader_id = variable("SLURM_HET_JOB_ID") ?: variable("SLURM_JOB_ID"),
		.slurm_conf = variable("SLURM_CONF"),
	};

	report_job(spank, ending, word_count, words);
}

static bool runs_epilogs_in_job(void)
{
#ifdef PROLOG_FLAG_RUN_IN_JOB
	return &slurm_conf && (slurm_conf.prolog_flags & PROLOG_FLAG_RUN_IN_JOB);
#else
	return false;
#endif
}

void epilog_run_in_extern_step(spank_t spank, int word_count, char *words[])
{
	char host[HOST_NAME_MAX + 1] = "";
	uint32_t step_id;

	if (!runs_epilogs_in_job() ||
	    spank_get_item(spank, S_JOB_STEPID, &step_id) != ESPANK_SUCCESS ||
	    step_id != SLURM_EXTERN_CONT)
		return;
	gethostname(host, sizeof(host) - 1);
	report_job(spank,
		   (struct ending){.cluster = slurm_conf.cluster_name,
				   .node = host,
				   .slurm_conf = variable("SLURM_CONF") ?: slurm_conf.slurm_conf},
		   word_count, words);
}
