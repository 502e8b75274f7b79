/* From a job id to its profile, in the store or on its nodes.
 *
 * If we are root, these become the job's user for good before they parse anything. */
#pragma once

#include "reporter/pipeline/job/live.h"

/* Both strings are interned. */
struct job_name {
	const char *job;  /* 123, 123_4, 123+1 or a SLUID */
	const char *step; /* 4 or batch; NULL for the whole job */
};

bool job_name_parse(const char *text, struct job_name *name);

/* The whole job's profile, whatever the step. Waits briefly if the job has just ended. Where there
 * is none, the error is REPORTER_ERROR_NO_PROFILE, and says why. */
struct profile *job_lookup_profile(const struct job_name *name, GError **error);

/* Fails unless the job is running. */
struct live *job_lookup_live(const struct job_name *name, GError **error);

bool job_lookup_is_running(const struct job_name *name);
