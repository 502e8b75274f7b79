/* Declares the checks of `mpi-profile check`, which tests an installation and says what to fix.
 * Each check prints one line on standard output for each result, and counts the result. A success
 * is a result too, unless the check's comment says otherwise. No check changes the installation.
 *
 * Each rank keeps its statistics in a rank file on its node. When a job ends, the rank files are
 * merged into the job's profile. A summary of one line goes into the SystemComment or the
 * AdminComment of the job's accounting record. */
#pragma once

#include <glib.h>

#include "common/config.h"
#include "reporter/slurm/client.h"

enum verdict {
	VERDICT_OK,
	VERDICT_WARNING,
	VERDICT_FAULT,
	VERDICT_COUNT
};

/* Holds what all checks share. */
struct checks {
	struct cluster cluster; /* Slurm's settings; all 0 or NULL if slurmctld does not answer */
	struct config config;	/* our settings, from mpi-profile.conf and plugstack.conf */
	/* This is the node's name when we run on a compute node for `check --nodes`, and otherwise
	 * NULL. On such a node, results are printed as tab-separated lines, for check_nodes() to
	 * read. */
	const char *node;
	unsigned counts[VERDICT_COUNT]; /* how many results have had each verdict */
};

/* The time limit of a check that runs in a child process, as an unprivileged user. */
#define CHECK_TIMEOUT_S 20

/* The states, as sinfo abbreviates them, of a node that can take a job of ours soon. */
#define CHECK_FREE_STATES "idle,mix,comp,plnd,idle-,mix-"

/* Says where the jobs that `check` submits are to run. Either member may be NULL for Slurm's
 * default. */
struct placement {
	const char *partition;
	const char *account;
};

/* Prints a result and counts it. TOPIC is one word for what was checked, such as "plugin". The text
 * of a fault or a warning should say what to do. The format may hold %m. */
G_GNUC_PRINTF(4, 5)
void check_note(struct checks *checks, enum verdict verdict, const char *topic, const char *format,
		...);

/* These macros call check_note() with one of the verdicts. */
#define check_pass(checks, ...) check_note(checks, VERDICT_OK, __VA_ARGS__)
#define check_warn(checks, ...) check_note(checks, VERDICT_WARNING, __VA_ARGS__)
#define check_fail(checks, ...) check_note(checks, VERDICT_FAULT, __VA_ARGS__)

/* Runs srun and waits for it, with a job name, a time limit of two minutes, PLACEMENT, and then
 * WORDS, which end with NULL. Returns whether srun exited with 0, and notes no result. OUTPUT gets
 * srun's standard output, and MESSAGES its standard error as one line, or the reason why srun could
 * not be started. Both are always set, and the caller frees them with g_free(). */
bool check_srun(const struct placement *placement, const char *const words[], char **output,
		char **messages);

/* Checks a file that root runs or reads, or that every job loads. If anyone but root and slurmd's
 * user could change the file whose name is PATH, or put another file in its place, this function
 * notes a fault under TOPIC and returns false. Otherwise it prints nothing and returns true, even
 * if the file does not exist. */
bool check_permissions(struct checks *checks, const char *topic, const char *path);

/* Checks that slurmctld answers, and that our config is valid. It fills in the cluster and the
 * config of CHECKS, so it must run before all other checks. */
void check_settings(struct checks *checks);

/* Checks that our three programs are installed and work: the SPANK plugin, the library that it
 * preloads into tasks to intercept their MPI calls, and mpi-profile itself. */
void check_programs(struct checks *checks);

/* Checks the spool, this host's directory for rank files: its owner, its room, and whether the data
 * of ended jobs is stuck there. */
void check_spool(struct checks *checks);

/* Checks that the store, the shared directory of profiles, is there and that users can write to the
 * store. Prints nothing if StoreDir is not set, which check_settings() has reported. */
void check_store(struct checks *checks);

/* Checks that none of our systemd units has failed. Prints nothing if none has, or if there is no
 * systemd. */
void check_units(struct checks *checks);

/* Checks that this host's clock agrees with slurmctld's, and that the kernel trusts the CPU's time
 * counter (the TSC on x86), with which calls are timed. A trusted counter gets no line. */
void check_clock(struct checks *checks);

/* If this host writes the jobs' summaries, checks that slurmdbd answers. It then warns if jobs of
 * the last hour have another tool's text in SystemComment or AdminComment, since a summary never
 * replaces such text. Prints nothing if summaries are wanted but slurmctld has not answered. */
void check_accounting(struct checks *checks);

/* Returns sinfo's lines "NODE PARTITION STATE" for the nodes in PARTITION and in the host list
 * LIST. Either may be NULL for all. The last line is "", and there are no lines if no node matches
 * or sinfo fails. The caller frees the lines with g_strfreev(). */
char **check_list_nodes(const char *partition, const char *list);

/* Submits jobs in which the free compute nodes (CHECK_FREE_STATES) check themselves, and prints
 * their faults and warnings. Nodes that could not be checked get a warning, or a fault if none
 * could. LIST is a Slurm host list, or NULL for all nodes. */
void check_nodes(struct checks *checks, const struct placement *placement, const char *list);

/* Runs a profiled job. Checks that the job neither drains its nodes nor holds them up, and that it
 * gets its profile and its summary. COMMAND has the words for srun, which must start an MPI
 * program; it ends with NULL, and is never NULL itself. If COMMAND has no words, the job is a shell
 * script without MPI. The script runs on a node of the host list LIST, or on any node if LIST is
 * NULL. A COMMAND with words ignores LIST. */
void check_job(struct checks *checks, const struct placement *placement, const char *list,
	       char **command);
