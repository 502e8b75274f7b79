/* The cluster's settings, from mpi-profile.conf and from the plugin's line in plugstack.conf. Our
 * SPANK plugin and the reporter (the program `mpi-profile`) both read them with this code.
 * mpi-profile.conf(5) explains the keys.
 *
 * The spool is the directory on each node for the data of running jobs. The store is the shared
 * directory of profiles. A summary is the one line that we write into a job's accounting record. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/error_text.h"
#include "common/name_list.h"

/* The field of the accounting record that receives the summary. */
enum config_field {
	CONFIG_FIELD_SYSTEM_COMMENT,
	CONFIG_FIELD_ADMIN_COMMENT,
	CONFIG_FIELD_NONE, /* no summaries are written */
};

/* Each member but the first holds one key. A list has shell patterns with commas between them, as
 * name_list_has() takes it. */
struct config {
	char path[PATH_MAX];			 /* of the config file, whether or not it exists */
	char store_dir[PATH_MAX];		 /* StoreDir; empty if not set */
	char spool_dir[PATH_MAX];		 /* SpoolDir */
	char library[PATH_MAX];			 /* Library: the file that tasks preload */
	char reporter[PATH_MAX];		 /* Reporter: the program mpi-profile */
	char slurm_bin_dir[PATH_MAX];		 /* SlurmBinDir; empty if not set */
	enum config_field field;		 /* Field */
	bool nodes_write_summaries;		 /* NodesWriteSummaries */
	bool default_on;			 /* Default: profile jobs that have not asked */
	char partitions[NAME_LIST_BYTES];	 /* Partitions that Default covers; empty for all */
	char accounts[NAME_LIST_BYTES];		 /* Accounts that Default covers; empty for all */
	char users[NAME_LIST_BYTES];		 /* Users that Default covers; empty for all */
	long min_nodes;				 /* MinNodes that Default covers; 0 for all */
	char excluded_programs[NAME_LIST_BYTES]; /* ExcludePrograms; empty for none */
	char denied_options[NAME_LIST_BYTES];	 /* DenyOptions; empty for none */
	bool records_commands;			 /* RecordCommands: keep programs' arguments */
	int64_t prune_after_s;			 /* PruneAfter; 0 for never */
	double stall_s;				 /* StallTime; 0 if not set */
	char stall_program[PATH_MAX];		 /* StallProgram; empty if not set */
};

/* Fills CONFIG with the defaults, then from the config file, and then from ARGV, the plugin's
 * arguments in plugstack.conf. The config file is the one that an argument config=FILE names.
 * Without such an argument it is the file PATH or, if PATH is NULL, the installed mpi-profile.conf.
 * Only the installed file may be absent. ARGV may be NULL if ARGC is 0.
 *
 * Returns 0, or -1 with an ERROR that names the first fault and its line. CONFIG then still holds
 * the defaults and every line that could be read, so that a typing mistake does not strand a
 * running job's data. */
int config_load(struct config *config, const char *path, int argc, char *const argv[],
		struct error_text *error);

/* Returns 0 if StoreDir is set, or else -1 with an ERROR that says where to set it. */
int config_require_store(const struct config *config, struct error_text *error);

/* Returns true if summaries are wanted but compute nodes may not write them. The summaries are then
 * left to a host that runs `mpi-profile flush` on the store. */
static inline bool config_keeps_nodes_from_accounting(const struct config *config)
{
	return config->field != CONFIG_FIELD_NONE && !config->nodes_write_summaries;
}

/* Returns FIELD as the config spells it, such as "SystemComment". */
const char *config_field_name(enum config_field field);

/* Parses VALUE, an age such as "90days", into seconds. The number must be positive, and must have a
 * unit from hours to years. A month counts as 31 days and a year as 366. Returns 0, or -1 with an
 * ERROR that refers to the setting as NAME. */
int config_parse_age(int64_t *age_s, const char *name, const char *value, struct error_text *error);
