/* The plugin at the end of a job: it starts `mpi-profile epilog`, which turns the node's rank files
 * into the node's part of the profile.
 *
 * A crash or a timeout in an epilog drains the node. So the reporter does the work in a process
 * that Slurm neither waits for nor kills, and the plugin waits for it for a few seconds only. */
#include <slurm/slurm.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/config.h"
#include "common/detach.h"
#include "common/spool.h"
#include "spank-plugin/handlers.h"
#include "spank-plugin/launch.h"
#include "spank-plugin/spool.h"

enum {
	REPORTER_TIMEOUT_MS = 5000,
	FIXED_ARGUMENTS = 6, /* REPORTER epilog CLUSTER NODE JOB LEADER */
};

/* Slurm's settings in slurmstepd. The symbol is weak because Slurm's commands, which load the
 * plugin too, may lack it. */
extern slurm_conf_t slurm_conf __attribute__((weak));

/* What the reporter must be told about the job that has ended. */
struct job_end {
	const char *cluster;
	const char *node;
	const char *leader_id; /* of a heterogeneous job; NULL to read it from the spool */
};

/* Returns our end of the reporter's standard error, or -1. */
static int start_reporter(const char *const fixed[FIXED_ARGUMENTS], int argc, char *argv[],
			  const struct cgroup_exits *exits)
{
	char **arguments = detach_arguments(fixed, FIXED_ARGUMENTS, argc, argv);
	int fd = arguments ? detach_start(arguments, launch_environment(), false, exits).fd : -1;

	free(arguments);
	return fd;
}

/* The reporter closes its standard error once the node's part is safe. Returns whether it did so
 * in time. Its messages go to slurmd's log. */
static bool await_reporter(int fd)
{
	char messages[4096];
	bool closed = detach_await(fd, REPORTER_TIMEOUT_MS, messages, sizeof(messages));
	char *rest;

	for (char *line = strtok_r(messages, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
		slurm_error("%s", line);
	return closed;
}

static void report_job(spank_t spank, struct job_end end, int argc, char *argv[])
{
	static struct config config;
	static struct cgroup_exits exits;
	struct error_text error;
	struct error_text ignored;
	char job_dir[PATH_MAX + 32];
	char job[16];
	char leader[16];
	uint32_t job_id;
	int fd;

	if (spank_get_item(spank, S_JOB_ID, &job_id) != ESPANK_SUCCESS)
		return;
	/* A faulty config still tells where the spool is. The reporter will log the fault. */
	config_load(&config, NULL, argc, argv, &ignored);
	/* The spool tells whether the job was profiled. The job's options do not, because a single
	 * step may have asked for a profile. */
	snprintf(job_dir, sizeof(job_dir), "%s/" SPOOL_JOB_FORMAT, config.spool_dir, job_id);
	if (access(job_dir, F_OK) < 0 || spool_remove_if_unused(job_dir))
		return;
	if (cgroup_find_exits(&exits, &error) < 0) {
		slurm_error("mpi-profile: job %u is left to `mpi-profile flush`: %s", job_id,
			    error.text);
		return;
	}
	snprintf(job, sizeof(job), "%u", job_id);
	snprintf(leader, sizeof(leader), "%u", spool_read_leader(job_dir, job_id));
	fd = start_reporter((const char *[]){config.reporter, "epilog", end.cluster, end.node, job,
					     end.leader_id ? end.leader_id : leader},
			    argc, argv, &exits);
	if (fd < 0) {
		slurm_error("mpi-profile: job %u: cannot start the reporter", job_id);
		return;
	}
	if (!await_reporter(fd))
		slurm_info("mpi-profile: job %u: the reporter goes on in the background", job_id);
	close(fd);
}

void epilog_run(spank_t spank, int argc, char *argv[])
{
	struct job_end end = {
		.cluster = launch_variable("SLURM_CLUSTER_NAME") ?: "cluster",
		.node = launch_variable("SLURMD_NODENAME") ?: "node",
		.leader_id = launch_variable("SLURM_HET_JOB_ID") ?: launch_variable("SLURM_JOB_ID"),
	};

	report_job(spank, end, argc, argv);
}

static bool runs_epilogs_in_job(void)
{
#ifdef PROLOG_FLAG_RUN_IN_JOB
	return &slurm_conf && (slurm_conf.prolog_flags & PROLOG_FLAG_RUN_IN_JOB);
#else
	return false;
#endif
}

void epilog_run_in_extern_step(spank_t spank, int argc, char *argv[])
{
	char host[HOST_NAME_MAX + 1] = "";
	uint32_t step_id;

	if (!runs_epilogs_in_job() ||
	    spank_get_item(spank, S_JOB_STEPID, &step_id) != ESPANK_SUCCESS ||
	    step_id != SLURM_EXTERN_CONT)
		return;
	gethostname(host, sizeof(host) - 1);
	report_job(spank, (struct job_end){.cluster = slurm_conf.cluster_name, .node = host}, argc,
		   argv);
}
