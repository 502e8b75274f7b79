/* The site's settings: see mpi-profile.conf(5). */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/message.h"
#include "common/names.h"

enum config_field {
	CONFIG_FIELD_SYSTEM_COMMENT,
	CONFIG_FIELD_ADMIN_COMMENT,
	CONFIG_FIELD_NONE,
};

struct config {
	char path[PATH_MAX];	  /* of the file, whether or not it exists */
	char store_dir[PATH_MAX]; /* empty if not set */
	char spool_dir[PATH_MAX];
	char library[PATH_MAX];
	char reporter[PATH_MAX];
	char slurm_bin_dir[PATH_MAX]; /* empty if not set */
	enum config_field field;
	bool nodes_write_summaries;
	bool default_on;
	/* These three are empty if they set no limit. */
	char partitions[NAMES_BYTES];
	char accounts[NAMES_BYTES];
	char users[NAMES_BYTES];
	long min_nodes;
	char excluded_programs[NAMES_BYTES];
	char denied_options[NAMES_BYTES];
	bool records_commands;
	int64_t prune_after_s; /* 0 if not set */
};

/* Reads the config file and then WORDS, the arguments of the plugstack line, which override it.
 * The file is the one that a word config=FILE names, else PATH, else the installed one; only the
 * last may be absent.
 *
 * On failure ERROR names the first fault and its line. CONFIG then still holds the defaults and
 * every line that could be read, so that a typing mistake does not strand a running job's data. */
int config_load(struct config *config, const char *path, int word_count, char *const words[],
		struct message *error);

/* Fails unless CONFIG names a store. */
int config_require_store(const struct config *config, struct message *error);

/* Whether there are summaries to write, and only a `flush` of the store may do so. */
static inline bool config_keeps_nodes_from_accounting(const struct config *config)
{
	return config->field != CONFIG_FIELD_NONE && !config->nodes_write_summaries;
}

const char *config_field_name(enum config_field field);

/* Reads an age such as 90days. The error calls it NAME. */
int config_parse_age(int64_t *age_s, const char *name, const char *value, struct message *error);
