/* What Slurm gave a job, and how the job ended. The nodes tell a part of that, and Slurm's
 * accounting the rest. A "run" is one MPI_COMM_WORLD of the job, and "core time" is CPUs times
 * seconds. All strings are interned (g_intern_string). What is unknown is NULL or 0. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "reporter/util/arrays.h"

/* What the job has of one node on which a profiled step has run. */
struct node_allocation {
	const char *host;
	const char *name;      /* by which Slurm knows the node */
	uint32_t cores;	       /* a core may be several of Slurm's CPUs */
	uint64_t memory_bytes; /* the job's limit there, or else all that the node has */
};

/* The resources of the whole job. It is unknown while `cpus` is 0. */
struct allocation {
	uint32_t cpus, nodes; /* if the job has changed its size, the most that it had */
	int64_t start_unix_s;
	double elapsed_s; /* in Slurm's whole seconds, less suspensions */
	double core_s;
	/* The CPU time of all steps. It is 0 unless Slurm gathers it (JobAcctGatherType). */
	double steps_cpu_s;
	double unprofiled_core_s; /* held by the steps that were started without the profiler */
	/* The longest of the profiled steps in which no run started. */
	const char *other_step, *other_step_name;
	double other_step_s;
};

/* How the job has ended, or the command of `mpi-profile run`. */
struct ending {
	const char *state; /* one of Slurm's, such as "COMPLETED" or "TIMEOUT" */
	/* The step that the ending is that of, if a step has failed and says more than the job. */
	const char *step;
	uint32_t exit_code, signal;
	double time_limit_s;
};

/* Slurm's record of a job's component or of a step. It has no pointers, so that a child process can
 * send it. A job has one component unless it is heterogeneous. */
struct slurm_record {
	bool is_step;
	bool is_numbered; /* of a step: it is neither the batch script nor the extern step */
	uint32_t step;	  /* the number, if it has one */
	char name[64];
	char state[32];
	uint32_t wait_status;
	uint32_t cpus, nodes;
	int64_t start_unix_s;
	double elapsed_s;
	double core_s;
	double cpu_s;	     /* of a step */
	double time_limit_s; /* of a component */
};

struct profile;

/* Returns the ending in the STATE with the WAIT_STATUS, as waitpid() gives it. */
struct ending ending_of(const char *state, uint32_t wait_status);

/* Sets the allocation and the ending of PROFILE from RECORDS, an array of struct slurm_record with
 * the components and the steps of one attempt of the job. The first component comes first. If there
 * is none, nothing changes. */
void allocation_apply(struct profile *profile, const GArray *records);
