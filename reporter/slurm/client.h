/* Questions to Slurm's own commands. Each gives up some time after Slurm's MessageTimeout, and
 * finds no answer on a machine without Slurm. Strings are interned. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct cluster {
	const char *name;
	const char *plugstack_path;
	const char *plugin_dirs; /* separated by colons */
	uint32_t slurmd_uid;
	uint32_t epilog_timeout_s; /* 0 if unknown */
	bool has_slurmdbd;
	bool has_private_tmp; /* each job gets a /tmp and a /dev/shm of its own */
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
	int64_t start_unix_s;
	int64_t end_unix_s;
	bool has_lost_node;
};

struct job_component {
	uint32_t id;
	uint32_t leader_id;
	int offset; /* -1 unless the job is heterogeneous */
	uint32_t node_count;
};

/* Ours, without the user's SQUEUE_USERS and the like, which would hide jobs. Times are printed in
 * seconds since 1970. The caller frees it. */
char **client_environment(void);

/* The caller may be in another job, whose shape and options are not for a step of ours. */
char **client_environment_for_srun(void);

/* How long to wait for one exchange with a daemon of Slurm's: more than Slurm itself would. */
int client_timeout_s(void);

/* The lines that COMMAND prints; none if it cannot be run. The caller frees them. */
char **client_ask(const char *const command[]);

/* All is 0 or NULL if slurmctld does not answer. */
struct cluster client_cluster(void);

/* Whether JOB is a SLUID, which names one attempt of a job from Slurm 26.05 on. */
static inline bool client_is_sluid(const char *job)
{
	return job[0] == 's';
}

/* JOB is 123, 123_4, 123+1 or a SLUID. Asks slurmctld, and then accounting. */
struct job_status client_job_status(const char *job);

/* The same, without accounting. */
struct job_status client_queued_job_status(const char *job);

/* The job with that raw id, or each component if it is a heterogeneous job's leader, as an array of
 * struct job_component. */
GArray *client_job_components(uint32_t raw_id);

/* The first line of the job's accounting FIELD, or NULL. The caller frees it. */
char *client_job_comment(uint32_t raw_id, const char *field);
