/* Questions to Slurm's own commands. Each gives up after a few seconds, and finds no answer on a
 * machine without Slurm. Strings are interned. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct cluster {
	const char *name;
	const char *plugstack_path;
};

enum job_phase {
	JOB_UNKNOWN,
	JOB_WAITING,
	JOB_ACTIVE,
	JOB_IN_EPILOG,
	JOB_ENDED,
};

struct job_status {
	enum job_phase phase;
	/* The rest is 0 if the phase is unknown. */
	uint32_t raw_id; /* the leader's, in a heterogeneous job */
	uint32_t uid;
	int64_t end_unix_s;
};

/* Both fields are NULL if slurmctld does not answer. */
struct cluster client_cluster(void);

/* JOB is 123, 123_4 or 123+1. Asks slurmctld, and then accounting. */
struct job_status client_job_status(const char *job);
