/* The site's settings: see mpi-profile.conf(5). */
#pragma once

#include <limits.h>
#include <stdbool.h>

#include "common/message.h"

enum config_field {
	CONFIG_FIELD_SYSTEM_COMMENT,
	CONFIG_FIELD_ADMIN_COMMENT,
	CONFIG_FIELD_NONE,
};

struct config {
	char store_dir[PATH_MAX]; /* empty if not set */
	char spool_dir[PATH_MAX];
	char library[PATH_MAX];
	char reporter[PATH_MAX];
	enum config_field field;
	bool default_on;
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
