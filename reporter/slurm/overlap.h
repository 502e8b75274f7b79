/* Runs a command of ours inside a running job, as a step started with `srun --overlap`. The step
 * has one task on each node, shares the job's resources, and is not profiled. Its tasks always exit
 * with 0, so that they cannot change the job's exit code. */
#pragma once

#include <glib.h>

#include "reporter/slurm/client.h"

/* If PROGRAM fails in a task (see overlap_start()), the task prints its number, a space and this
 * word. */
#define OVERLAP_FAILED "failed"

/* The name of such a step in accounting, where it is no step of the job's own. */
#define OVERLAP_STEP_NAME "mpi-profile"

/* Holds the srun of a step, and our ends of the pipes to it. */
struct overlap {
	GPid pid;
	int input_fd;  /* srun copies what is written here to every task */
	int output_fd; /* the output of all tasks, in whole lines, and srun's messages */
};

/* Starts the step on the nodes of COMPONENT, and fills in STEP. Each task runs `PROGRAM SUBCOMMAND
 * ARGUMENT TASK-NUMBER`, with standard error discarded. The number is SLURM_PROCID, which counts
 * from 0. Returns false with ERROR set if srun cannot be started; if srun starts and then fails,
 * the result is true, and srun's messages arrive on output_fd. */
bool overlap_start(struct overlap *step, const struct job_component *component, const char *program,
		   const char *subcommand, const char *argument, GError **error);

/* Closes the tasks' input, which tells them to end, and discards their output until that output
 * ends or pauses for two seconds. Closes both descriptors of STEP. It never kills srun, which would
 * leave a failed step in the job, so srun may outlive the call. */
void overlap_stop(struct overlap *step);
