/* The keys of mpi-profile.conf and the values that each accepts. This header is private to the
 * config's parser: config.c splits the text into keys and values, and hands them to these
 * functions. A new key needs a member in struct config and a row in config_values.c. */
#pragma once

#include "common/config.h"

/* Parses VALUE and stores it in the member of CONFIG for KEY, which may be in any letter case.
 * Returns 0, or -1 with ERROR set if the key is unknown or the value is bad. After a failure CONFIG
 * is unchanged, except that a bad value of DenyOptions may have been stored. */
int config_set(struct config *config, const char *key, const char *value, struct error_text *error);

/* Returns whether KEY takes a list, and false for an unknown key. Blanks beside a comma do not end
 * a list. */
bool config_takes_list(const char *key);

/* Copies VALUE to PATH, without trailing slashes. Returns 0, or -1 with an ERROR that names KEY if
 * VALUE is not an absolute path or is longer than half of PATH_MAX. */
int config_set_path(char path[PATH_MAX], const char *key, const char *value,
		    struct error_text *error);
