/* The job option `report` in srun and salloc, which print the report as they exit. That of a batch
 * job is appended to its output by the epilog: see spool_ask_for_report(). */
#include <signal.h>
#include <spawn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "spank-plugin/handlers.h"
#include "spank-plugin/request.h"

/* An srun inherits the options of the command that has started it. This variable says that such a
 * command has taken the report upon itself. */
#define CLAIMED_VARIABLE "MPI_PROFILE_REPORT_CLAIMED"

static pid_t claimant; /* the process that is to print the report, or 0 */
static bool is_inside_job;
static char srun_id[32]; /* of srun's job or step; empty until that has been made */

void report_claim(void)
{
	if (!request_wants_report() || getenv(CLAIMED_VARIABLE))
		return;
	claimant = getpid();
	is_inside_job = getenv("SLURM_JOB_ID") != NULL;
	setenv(CLAIMED_VARIABLE, "1", 1);
}

void report_note_step(spank_t spank)
{
	uint32_t job_id;
	uint32_t step_id;

	if (srun_id[0] || spank_get_item(spank, S_JOB_ID, &job_id) ||
	    spank_get_item(spank, S_JOB_STEPID, &step_id))
		return;
	snprintf(srun_id, sizeof(srun_id), is_inside_job ? "%u.%u" : "%u", job_id, step_id);
}

void report_print(const char *job_id)
{
	char *arguments[] = {(char *)request_config()->reporter, "show", (char *)job_id, NULL};
	posix_spawnattr_t attributes;
	sigset_t none;
	pid_t child;
	int failure;

	if (claimant != getpid())
		return;
	/* srun blocks the signals with which the user could interrupt the wait. */
	sigemptyset(&none);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &none);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	failure = posix_spawn(&child, arguments[0], NULL, &attributes, arguments, environ);
	posix_spawnattr_destroy(&attributes);
	if (failure)
		dprintf(STDERR_FILENO, "mpi-profile: no report: cannot run %s: %s\n", arguments[0],
			strerror(failure));
	else
		waitpid(child, NULL, 0);
}

void report_print_for_srun(void)
{
	if (claimant && srun_id[0])
		report_print(srun_id);
}
