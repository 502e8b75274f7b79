/* Removing the jobs that have been in the store for longer than the site keeps them. */
#pragma once

#include "reporter/store/store.h"

struct expired_job {
	uint32_t id;
	uint32_t is_gone;
	uint64_t size_bytes;
};

/* Finds the jobs of JOB's user whose newest file is older than AGE_S, and removes them if REMOVES.
 * One that still waits for its summary stays. It acts as that user, and is bounded in time. Returns
 * an array of struct expired_job. */
GArray *prune_jobs(const struct stored_job *job, int64_t age_s, bool removes, GError **error);
