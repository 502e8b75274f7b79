/* Writes a job's summary: the one line of key=value pairs about its use of MPI that is kept in the
 * SystemComment or AdminComment of its accounting record in Slurm. docs/user/formats.md defines the
 * keys. */
#pragma once

#include "reporter/model/profile.h"

/* Every summary starts with this prefix, which tells a summary from the comments of other programs,
 * and gives the version of the format. */
#define SUMMARY_PREFIX "mpi1:"

enum {
	SUMMARY_MAX_BYTES = 512
};

/* Returns the summary of PROFILE, which must have been through profile_sort(). The line always
 * passes summary_is_valid(), and the caller frees it with g_free(). If the job's MPI runs claim
 * more core-seconds than Slurm gave the job, the core times are scaled down to fit. */
char *summary_render(const struct profile *profile);

/* Returns whether LINE has the prefix, is at most SUMMARY_MAX_BYTES long without its NUL, and has
 * only characters that are harmless in SQL, a shell and a terminal. It does not parse the pairs.
 * Root checks this before it stores a line that a user's process made. */
bool summary_is_valid(const char *line);
