/* Removes from the store the jobs that are older than the cluster's retention time, for
 * `mpi-profile prune`. */
#pragma once

#include "reporter/store/store.h"

/* Describes a job that is old enough to be removed. */
struct expired_job {
	uint32_t id;
	uint32_t is_gone;    /* nonzero if it has been removed */
	uint64_t size_bytes; /* the size of its files */
};

/* Finds the jobs of JOB's user whose newest file is older than AGE_S, and removes them if REMOVES
 * is set. JOB's id is ignored. A job that is still queued for merging is left out. The work is done
 * in a child process, as that user and with a time limit. Returns an array of struct expired_job,
 * which the caller frees, or NULL with ERROR set. */
GArray *prune_jobs(const struct stored_job *job, int64_t age_s, bool removes, GError **error);
