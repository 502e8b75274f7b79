/* Removes the jobs that are older than the cluster's retention time (PruneAfter in
 * mpi-profile.conf), for `mpi-profile prune`. They are removed from the store, the directory of
 * profiles that all nodes share. Their accounting records are not touched. */
#pragma once

#include "reporter/store/store.h"

/* Describes a job that is old enough to be removed. */
struct expired_job {
	uint32_t id;
	uint32_t is_gone;    /* nonzero if removed; 0 if that failed or was not asked for */
	uint64_t size_bytes; /* the size of its files */
};

/* Finds the jobs of JOB's user whose newest file is older than AGE_S, and removes them if REMOVES
 * is set. JOB's id is ignored. A job whose nodes' profiles still wait to be merged is left out. The
 * work is done in a child process, as that user and with a time limit. Returns an array of struct
 * expired_job, which may be empty and which the caller frees with g_array_unref(). Returns NULL
 * with ERROR set on failure or at the time limit, when some jobs may be gone already. */
GArray *prune_jobs(const struct stored_job *job, int64_t age_s, bool removes, GError **error);
