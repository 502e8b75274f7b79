/* The jobs of one user that `flush` has to finish.
 *
 * The user can make up any number of them, and accounting will never know those. So the work stops
 * once nothing has come of it for a while, and what is left stays queued for the next time. */
#pragma once

#include "reporter/pipeline/job/merge_job.h"

enum {
	BACKLOG_BUDGET_S = 300 /* no job is begun after this */
};

struct backlog_job {
	const char *cluster;
	uint32_t id;
	int64_t age_s;		/* of its entry in the queue */
	bool is_just_delivered; /* so a process that is finishing it already will see our part */
};

/* Finishes JOBS, an array of struct backlog_job, in their order, as FINISH says but for the cluster
 * and the id. It prints what it has done, and logs what it could not. With REWRITES, they are jobs
 * that were finished before: all of them are tried, and those that accounting has purged are no
 * failure. Returns whether all went well. */
bool backlog_merge(const GArray *jobs, struct job_merge merge, bool rewrites);
