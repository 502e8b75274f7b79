#include "reporter/slurm/overlap.h"

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "reporter/slurm/installation.h"
#include "reporter/util/subprocess.h"

/* A task that failed or died of a signal would raise the job's derived exit code. The script
 * ignores signals, because those that are sent to a job reach all its steps. */
static const char script[] =
	"trap '' HUP INT QUIT ABRT USR1 USR2 PIPE ALRM TERM XCPU; "
	"\"$@\" $SLURM_PROCID 2>/dev/null || echo $SLURM_PROCID " OVERLAP_FAILED "; exit 0";

enum {
	STOP_TIMEOUT_MS = 2000
};

bool overlap_start(struct overlap *step, const struct job_component *component, const char *program,
		   const char *subcommand, const char *argument, GError **error)
{
	g_autofree char *job = g_strdup_printf("--jobid=%u", component->leader_id);
	g_autofree char *group = g_strdup_printf("--het-group=%d", component->offset);
	g_autofree char *nodes = g_strdup_printf("--nodes=%u", component->node_count);
	g_autofree char *tasks = g_strdup_printf("--ntasks=%u", component->node_count);
	g_auto(GStrv) environment = client_environment_for_srun();
	/* clang-format off */
	const char *arguments[] = {
		job, nodes, tasks, "--ntasks-per-node=1", "--cpus-per-task=1", "--overlap",
		"--gres=none", "--mpi=none", "--cpu-bind=none", "--immediate=10", "--wait=0",
		"--kill-on-bad-exit=0", "--job-name", OVERLAP_STEP_NAME, "--export=SLURM_MPI_PROFILE=0",
		"--quiet", component->offset < 0 ? "--" : group,
		"/bin/sh", "-c", script, "sh", program, subcommand, argument, NULL,
	};
	/* clang-format on */
	/* srun is kept from the terminal, since it would pass a Ctrl-C on as a kill. */
	struct subprocess srun = {installation_command("srun"),
				  arguments,
				  environment,
				  .directory = "/",
				  .has_own_session = true,
				  .stderr_fd = STDOUT_FILENO};

	return subprocess_start(&srun, &step->pid, &step->input_fd, &step->output_fd, error);
}

/* srun is never killed, which would leave a failed step in the job. */
void overlap_stop(struct overlap *step)
{
	char ignored[4096];

	close(step->input_fd);
	while (poll(&(struct pollfd){.fd = step->output_fd, .events = POLLIN}, 1, STOP_TIMEOUT_MS) >
		       0 &&
	       read(step->output_fd, ignored, sizeof(ignored)) > 0)
		;
	close(step->output_fd);
	waitpid(step->pid, NULL, WNOHANG);
}
