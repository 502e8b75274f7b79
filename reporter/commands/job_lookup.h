/* Finds the profile of a Slurm job by its id: in the store if the job has ended, and on its nodes
 * while it runs.
 *
 * Root must not parse what a user could have written. So if we are root, job_lookup_profile() and
 * job_lookup_live() permanently become the job's user before they parse anything. */
#pragma once

#include "reporter/pipeline/job/live.h"

/* Holds a job id as a user types it, with an optional step. Both strings are interned. */
struct job_name {
	const char *job;  /* 123, 123_4, 123+1, or a SLUID of Slurm 26.05 */
	const char *step; /* a number, or a name such as "batch"; NULL for the whole job */
};

/* Parses TEXT, such as 123 or 123_4.0, into NAME. Returns whether it has the form of a job id. */
bool job_name_parse(const char *text, struct job_name *name);

/* Returns the profile of the whole job, which the caller frees; NAME's step is ignored. If the job
 * has just ended, it waits up to 15 seconds for the profile, and then merges the nodes' parts
 * itself. Returns NULL with ERROR set on failure. If there is no profile, the code is
 * REPORTER_ERROR_NO_PROFILE and the message says why. */
struct profile *job_lookup_profile(const struct job_name *name, GError **error);

/* Opens a view of a running job, which the caller closes with live_close(). Returns NULL with ERROR
 * set if the job is not running, or is another user's and we are not root. */
struct live *job_lookup_live(const struct job_name *name, GError **error);

/* Returns false if Slurm says that the job is not running, and true if it runs or Slurm cannot
 * tell. */
bool job_lookup_is_running(const struct job_name *name);
