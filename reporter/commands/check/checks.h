/* Declares the checks of `mpi-profile check`, which tests an installation and says what to fix.
 * Each check prints one line for each result, and counts it. None changes the installation. */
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
	struct cluster cluster;
	struct config config;
	/* This is the node's name when we run on a compute node for `check --nodes`, and otherwise
	 * NULL. Results are then printed as tab-separated lines, for check_nodes() to read. */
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
 * WORDS, which end with NULL. Returns whether it succeeded. OUTPUT gets its standard output, and
 * MESSAGES its standard error as one line. The caller frees both, also after a failure. */
bool check_srun(const struct placement *placement, const char *const words[], char **output,
		char **messages);

/* Checks a file that root runs or reads, or that every job loads. If anyone but root and slurmd's
 * user could change PATH, or put another file in its place, it notes a fault under TOPIC and
 * returns false. */
bool check_permissions(struct checks *checks, const char *topic, const char *path);

/* Checks that slurmctld answers, and that our config is valid. It fills in the cluster and the
 * config of CHECKS, so it must run before all other checks. */
void check_settings(struct checks *checks);

/* Checks that the plugin, the preloaded library and mpi-profile itself are installed and work. */
void check_programs(struct checks *checks);

/* Checks the spool, this host's directory for rank files: its owner, its room, and whether the data
 * of ended jobs is stuck there. */
void check_spool(struct checks *checks);

/* Checks that the store, the shared directory of profiles, is there and that users can write to
 * it. */
void check_store(struct checks *checks);

/* Checks that none of our systemd units has failed. */
void check_units(struct checks *checks);

/* Checks that this host's clock agrees with slurmctld's, and that the kernel trusts the CPU's
 * counter, with which calls are timed. */
void check_clock(struct checks *checks);

/* Checks that slurmdbd answers if this host writes the jobs' summaries, and warns of other tools'
 * comments in recent records. */
void check_accounting(struct checks *checks);

/* Returns sinfo's lines "NODE PARTITION STATE" for the nodes in PARTITION and in the host list
 * LIST. Either may be NULL for all. The caller frees the lines with g_strfreev(). */
char **check_list_nodes(const char *partition, const char *list);

/* Has the free compute nodes check themselves, in jobs, and prints their faults and warnings. LIST
 * is a Slurm host list, or NULL for all nodes. */
void check_nodes(struct checks *checks, const struct placement *placement, const char *list);

/* Runs a profiled job, and checks that it does its nodes no harm and gets its profile and its
 * summary. COMMAND has the words for srun. If it has none, the job is a shell script without MPI,
 * which runs on a node of the host list LIST unless that is NULL. */
void check_job(struct checks *checks, const struct placement *placement, const char *list,
	       char **command);
