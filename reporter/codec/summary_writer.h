/* The one line that is kept with the job's accounting record: docs/user/formats.md has its keys. */
#pragma once

#include "reporter/model/profile.h"

#define SUMMARY_PREFIX "mpi1:"

enum {
	SUMMARY_MAX_BYTES = 512
};

/* The core times are scaled down to ALLOCATED_CORE_S if they exceed it; 0 sets no limit. The caller
 * frees the result, which is always valid. */
char *summary_render(const struct profile *profile, double allocated_core_s);

/* Whether LINE is short, and of characters that are harmless in SQL, a shell and a terminal. */
bool summary_is_valid(const char *line);
