/* Asks Slurm about the cluster and its jobs, by running scontrol, squeue and sacct. Each command is
 * killed some time after Slurm's MessageTimeout. No function here reports an error: if Slurm is
 * down, too slow or not installed, the answer is empty, in the way that each function describes.
 *
 * A job's raw id is the plain number that sacct calls JobIDRaw. Each task of an array and each
 * component of a heterogeneous job has its own. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Holds the settings of `scontrol show config` that matter to us. Its strings are interned by GLib,
 * and so are never freed. A string is NULL if Slurm gives no value for it. */
struct cluster {
	const char *name;
	const char *plugstack_path; /* the file that lists the SPANK plugins */
	const char *plugin_dirs;    /* PluginDir: directories, separated by colons */
	uint32_t slurmd_uid;
	uint32_t epilog_timeout_s; /* PrologEpilogTimeout or EpilogTimeout; 0 if unknown */
	bool has_slurmdbd;
	/* Each job gets a /tmp and a /dev/shm of its own, from job_container/tmpfs or from a
	 * NamespaceType plugin. */
	bool has_private_tmp;
};

/* Groups Slurm's many job states. */
enum job_phase {
	JOB_UNKNOWN,   /* Slurm does not know the job, or does not answer */
	JOB_WAITING,   /* pending or requeued */
	JOB_ACTIVE,    /* it holds its nodes: running or suspended, say */
	JOB_IN_EPILOG, /* COMPLETING */
	JOB_ENDED,
};

/* Describes one job. If the phase is JOB_UNKNOWN, all other members are 0. */
struct job_status {
	enum job_phase phase;
	uint32_t raw_id; /* sacct's JobIDRaw; that of the first component in a heterogeneous job */
	uint32_t uid;
	/* Before the job has started or ended, these hold the time that slurmctld expects, such as
	 * the end of the time limit. They are 0 if Slurm gives no time. */
	int64_t start_unix_s;
	int64_t end_unix_s;
	bool has_lost_node; /* its state is NODE_FAIL */
};

/* Describes one component of a heterogeneous job, or the whole of an ordinary job. */
struct job_component {
	uint32_t id;	    /* its own raw id */
	uint32_t leader_id; /* the raw id of the first component */
	int offset;	    /* the 1 in 123+1; -1 in an ordinary job */
	uint32_t node_count;
};

/* Describes one component of a job that holds its nodes. The strings are interned by GLib. */
struct active_component {
	struct job_component component;
	const char *id; /* as users write it, such as 123_4 or 123+1 */
	const char *user;
	uint32_t uid, cpus;
	double elapsed_s;
	bool is_suspended;
};

/* Returns the environment for Slurm's query commands, which the caller frees with g_strfreev(). It
 * is our environment without the user's SQUEUE_USERS and the like, which would hide jobs. Its
 * SLURM_TIME_FORMAT has the commands print times in seconds since 1970. */
char **client_environment(void);

/* Returns the environment for an srun of ours, which the caller frees with g_strfreev(). It lacks
 * the variables of any job that we run in, whose shape and options srun would otherwise adopt. */
char **client_environment_for_srun(void);

/* Returns how long to wait for one exchange with a daemon of Slurm's, which is a little longer than
 * Slurm itself would wait: MessageTimeout, taken as at least 10 seconds, plus 5. */
int client_timeout_s(void);

/* Runs COMMAND, a list of words that ends with NULL, and returns the lines of its standard output,
 * which the caller frees with g_strfreev(). If the output ends with a newline, the last line is "".
 * The list is never NULL, but has no lines if the command prints nothing or cannot be run. The exit
 * status and standard error are ignored, so a command that fails or times out gives what it has
 * printed until then. COMMAND need not be one of Slurm's. */
char **client_ask(const char *const command[]);

/* Asks slurmctld for the cluster's settings. All members are 0 or NULL if it does not answer. */
struct cluster client_cluster(void);

/* Returns whether the job id JOB is a SLUID, going by its first letter alone. From Slurm 26.05 on,
 * a SLUID names one attempt of a job that may have been requeued. */
static inline bool client_is_sluid(const char *job)
{
	return job[0] == 's';
}

/* Returns the status of JOB, which is written as 123, 123_4, 123+1 or a SLUID. It asks slurmctld,
 * and then accounting if slurmctld does not know the job. */
struct job_status client_job_status(const char *job);

/* Returns the status of JOB as slurmctld knows it, and never asks accounting. */
struct job_status client_queued_job_status(const char *job);

/* Returns the components of a job, as an array of struct job_component that the caller frees with
 * g_array_unref(). An ordinary job has one component. For a heterogeneous job, RAW_ID must be that
 * of the first component, as in struct job_status; any other component would be taken for an
 * ordinary job. The array is empty if squeue does not list the job, as when the job has ended. */
GArray *client_job_components(uint32_t raw_id);

/* Returns the running and suspended jobs of the caller, or with OF_ALL_USERS everybody's, as an
 * array of struct active_component that the caller frees with g_array_unref(). It takes one
 * request. */
GArray *client_active_jobs(bool of_all_users);

/* Returns what slurmctld knows of the components of the job RAW_ID, as an array of struct
 * slurm_record for allocation_apply(), which the caller frees with g_array_unref(). It lacks the
 * steps and the exit code. The array is empty if squeue does not list the job, and while the job is
 * completing, when squeue counts only the nodes that it still has. */
GArray *client_job_records(uint32_t raw_id);

/* Returns the first line of the job's accounting FIELD, such as "AdminComment", which the caller
 * frees with g_free(). Returns "" if the field is empty, and NULL if sacct does not list the job or
 * does not answer. */
char *client_job_comment(uint32_t raw_id, const char *field);
