/* Finds the profile of a Slurm job by its id: on the job's nodes while it runs, and afterwards in
 * the store, the directory of profiles that all nodes share.
 *
 * Root must not parse what a user could have written. So if we are root, job_lookup_profile() and
 * job_lookup_live() permanently become the job's user before they parse anything. */
#pragma once

#include "reporter/pipeline/job/live.h"

/* Holds a job id as a user types it, with an optional step. Both strings are interned by GLib, and
 * so are never freed. */
struct job_name {
	const char *job;  /* 123, 123_4, 123+1, or a SLUID of Slurm 26.05 */
	const char *step; /* a number, or a name such as "batch"; NULL for the whole job */
};

/* Parses TEXT, such as 123 or 123_4.0, into NAME. Returns whether TEXT has the form of a job id;
 * Slurm is not asked. */
bool job_name_parse(const char *text, struct job_name *name);

/* Returns the profile of the whole job, which the caller frees with profile_free(); NAME's step is
 * ignored. A running job gives its figures so far. A requeued job gives its last attempt, unless a
 * SLUID names another. If the job has just ended, this function waits up to 15 seconds for the
 * profile. If none has come by then, it merges the profiles of the single nodes itself, in memory.
 * Returns NULL with ERROR set on failure. If there is no profile, the code is
 * REPORTER_ERROR_NO_PROFILE and the message says why. */
struct profile *job_lookup_profile(const struct job_name *name, GError **error);

/* Opens a view of a running job, which the caller closes with live_close(). Returns NULL with ERROR
 * set on failure, as when the job is another user's and we are not root. The code is
 * REPORTER_ERROR_NO_PROFILE if the job is unknown, has not started, or has ended. */
struct live *job_lookup_live(const struct job_name *name, GError **error);

/* Returns false if Slurm says that the job is pending, completing or ended. Returns true if the job
 * is running or suspended, and also if Slurm does not answer or does not know the job. */
bool job_lookup_is_running(const struct job_name *name);
