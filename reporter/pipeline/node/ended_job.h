/* Keeps track of the jobs that have ended on this node, and whose data is still in the spool, the
 * node-local directory of rank files (common/spool.h).
 *
 * The epilog marks a job as ended by renaming its directory from job.JOB to
 * ended.JOB.LEADER.START.END.NODE@CLUSTER. That frees the old name for a requeued job, and keeps
 * all that a later delivery to the store needs in a place that only root can change. Call these
 * functions as slurmd's user: they ignore directories that the caller does not own. */
#pragma once

#include "reporter/model/attempts.h"
#include "reporter/util/user.h"

/* Describes an ended job. All its strings are interned. */
struct ended_job {
	const char *cluster;
	const char *node;
	uint32_t id;
	uint32_t leader_id; /* the id of a heterogeneous job's first component; otherwise the id */
	struct part part;   /* when the job began and ended on this node */
	struct user user;   /* the job's user, with the groups that the plugin has noted */
	const char *directory; /* the job's directory, which is root's */
	const char *ranks_dir; /* the directory of rank files in it, which is the user's */
};

/* Marks JOB as ended. The caller sets its cluster, node, id and leader_id, and this fills in the
 * rest. Returns false with ERROR set on failure; the code is REPORTER_ERROR_NO_PROFILE if the job
 * has no directory, or never used it. */
bool ended_job_mark(const char *spool_dir, struct ended_job *job, GError **error);

/* Returns the jobs that are marked as ended, as an array of struct ended_job that the caller frees,
 * or NULL with ERROR set. A spool that does not exist counts as empty. */
GArray *ended_job_list(const char *spool_dir, GError **error);

/* Returns the ids of the jobs that are not marked as ended, but have no profiled step running on
 * this node, as an array of uint32_t that the caller frees. Such a job is between steps, or has
 * missed its epilog. */
GArray *ended_job_list_idle(const char *spool_dir);
