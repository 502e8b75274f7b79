/* Writes a job's summary: the one line of key=value pairs that is kept in a comment field of its
 * accounting record in Slurm. docs/user/formats.md defines the keys. */
#pragma once

#include "reporter/model/profile.h"

/* Every summary starts with this, which tells it from other comments and gives its version. */
#define SUMMARY_PREFIX "mpi1:"

enum {
	SUMMARY_MAX_BYTES = 512
};

/* Returns the summary of PROFILE, which must be sorted. The caller frees it, and it always passes
 * summary_is_valid(). If the runs claim more core-seconds than ALLOCATED_CORE_S, which is what
 * Slurm gave the job, the core times are scaled down to fit. A value of 0 sets no such limit. */
char *summary_render(const struct profile *profile, double allocated_core_s);

/* Returns whether LINE has the prefix, is short enough, and has only characters that are harmless
 * in SQL, a shell and a terminal. Root checks this before it stores a line that a user's process
 * made. */
bool summary_is_valid(const char *line);
