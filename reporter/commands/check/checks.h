/* The tests of `check`, and what they find. None changes the installation. */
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

struct checks {
	struct cluster cluster;
	struct config config;
	const char *node; /* unless NULL, results are printed for check_nodes() to read */
	unsigned counts[VERDICT_COUNT];
};

/* How long a check may take that runs as an unprivileged user. */
#define CHECK_TIMEOUT_S 20

/* The states, as sinfo abbreviates them, of a node that can take a job of ours soon. */
#define CHECK_FREE_STATES "idle,mix,comp,plnd,idle-,mix-"

/* Where the jobs of `check` run. Either may be NULL. */
struct placement {
	const char *partition;
	const char *account;
};

/* Prints a result. That of a fault or warning says what to do. The format may hold %m. */
G_GNUC_PRINTF(4, 5)
void check_note(struct checks *checks, enum verdict verdict, const char *topic, const char *format,
		...);

#define check_pass(checks, ...) check_note(checks, VERDICT_OK, __VA_ARGS__)
#define check_warn(checks, ...) check_note(checks, VERDICT_WARNING, __VA_ARGS__)
#define check_fail(checks, ...) check_note(checks, VERDICT_FAULT, __VA_ARGS__)

/* Runs srun with WORDS after the options that all our jobs have. Returns whether it succeeded. The
 * caller frees what it has printed. */
bool check_srun(const struct placement *placement, const char *const words[], char **output,
		char **messages);

/* Root runs or reads PATH, or has every job load it. Notes a fault, and returns false, if anyone
 * but root and slurmd's user could change it, or put another file in its place. */
bool check_permissions(struct checks *checks, const char *topic, const char *path);

/* The first fills in the cluster and the config, for all the others. */
void check_settings(struct checks *checks);
void check_programs(struct checks *checks);
void check_spool(struct checks *checks);
void check_store(struct checks *checks);
void check_units(struct checks *checks);
void check_clock(struct checks *checks);
void check_accounting(struct checks *checks);

/* Lines of "NODE PARTITION STATE". */
char **check_list_nodes(const char *partition, const char *list);

/* Has the nodes in LIST, or else all, check themselves. */
void check_nodes(struct checks *checks, const struct placement *placement, const char *list);

/* Profiles COMMAND, which is for srun, or a shell if it has no words. The shell runs on one of the
 * nodes in LIST, unless that is NULL. */
void check_job(struct checks *checks, const struct placement *placement, const char *list,
	       char **command);
