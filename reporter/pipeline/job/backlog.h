/* Works through one user's backlog for `mpi-profile flush`: the jobs in the store that still have
 * to be merged (merge_job.h).
 *
 * The user can make up any number of jobs, and accounting will never know those. So the work stops
 * once it has made no progress for a while, and what is left stays queued for the next flush. */
#pragma once

#include "reporter/pipeline/job/merge_job.h"

enum {
	BACKLOG_BUDGET_S = 300 /* no job is begun after this time */
};

struct backlog_job {
	const char *cluster;
	uint32_t id;
	int64_t age_s; /* the age of its entry in the store's queue */
	/* We have just stored this node's part. If another process is merging the job, it will see
	 * that part, so we need not try again. */
	bool is_just_delivered;
};

/* Merges JOBS, an array of struct backlog_job, in their order. MERGE has the settings for all of
 * them; its cluster and job id are replaced by each job's. A job that has failed for a week is
 * taken off the queue. It prints the summaries that it has written, and logs its failures. Returns
 * whether all went well.
 *
 * REWRITES is for `flush --rewrite`, where the jobs have been merged before. BACKLOG_BUDGET_S then
 * does not apply, and a job that accounting has purged is no failure. */
bool backlog_merge(const GArray *jobs, struct job_merge merge, bool rewrites);
