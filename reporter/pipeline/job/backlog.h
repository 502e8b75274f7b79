/* Works through one user's backlog for `mpi-profile flush`: the jobs that still have to be merged
 * (merge_job.h). Each node of such a job has left a part, the profile of that node alone, in the
 * store, the directory that all nodes share. Merging makes the job's profile from the parts, and
 * writes its summary, one line in its accounting record. The store keeps a queue of these jobs
 * (store/queue.h).
 *
 * The user can make up any number of jobs, and accounting will never know those. So the work stops
 * once it has made no progress for a while, and what is left stays queued for the next flush. */
#pragma once

#include "reporter/pipeline/job/merge_job.h"

enum {
	BACKLOG_BUDGET_S = 300 /* backlog_merge() begins no job after running for so long */
};

struct backlog_job {
	const char *cluster;
	uint32_t id;   /* sacct's JobIDRaw; that of the first component in a heterogeneous job */
	int64_t age_s; /* the age of its entry in the store's queue; 0 if just delivered */
	/* We have just stored this node's part. If another process is merging the job, that process
	 * will see the part, so we need not try again. */
	bool is_just_delivered;
};

/* Merges JOBS, an array of struct backlog_job, in their order. MERGE has the settings for all of
 * them; the cluster and job id in MERGE are replaced by each job's. A job that fails after a week
 * in the queue is given up and taken off the queue, unless accounting is down. This function names
 * on standard output each job whose summary it has written, and logs failures. Returns false if a
 * job has failed or is left for the next flush. A job that was given up does not count as failed.
 *
 * REWRITES is for `flush --rewrite`, where the jobs have been merged before. BACKLOG_BUDGET_S then
 * does not apply, and a job that accounting has purged is no failure. */
bool backlog_merge(const GArray *jobs, struct job_merge merge, bool rewrites);
