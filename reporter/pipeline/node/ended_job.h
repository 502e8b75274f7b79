/* Keeps track of the jobs that have ended on this node, and whose data is still in the spool, the
 * node-local directory in which each rank keeps a file of statistics, its rank file
 * (common/spool.h).
 *
 * `mpi-profile epilog` marks a job as ended by renaming its directory from job.JOB to
 * ended.JOB.LEADER.START.END.NODE@CLUSTER. That frees the old name for a requeued job. The new
 * name, which only root can change, has all that is needed to deliver the data later to the store,
 * the directory that all nodes share. Call these functions as slurmd's user: they ignore
 * directories that the caller does not own. */
#pragma once

#include "reporter/model/attempts.h"
#include "reporter/util/user.h"

/* Describes an ended job. All its strings are interned by GLib, and so are never freed. */
struct ended_job {
	const char *cluster;
	const char *node;
	uint32_t id; /* sacct's JobIDRaw; in a heterogeneous job, that of this node's component */
	uint32_t leader_id; /* the id of a heterogeneous job's first component; otherwise the id */
	struct part part;   /* when the job began and ended on this node; the rest is 0 */
	struct user user;   /* the job's user, with the job's groups if the spool has them */
	const char *directory; /* the job's directory, which is root's */
	const char *ranks_dir; /* the directory of rank files in it, which is the user's */
};

/* Marks JOB as ended. The caller sets its cluster, node, id and leader_id, and this function fills
 * in the rest, with the present time as the end. Returns false with ERROR set on failure; the code
 * is REPORTER_ERROR_NO_PROFILE if the job has no directory in the spool, or that directory has none
 * for rank files. */
bool ended_job_mark(const char *spool_dir, struct ended_job *job, GError **error);

/* Returns the jobs that are marked as ended, as an array of struct ended_job that the caller frees
 * with g_array_unref(), or NULL with ERROR set. A spool that does not exist counts as empty. */
GArray *ended_job_list(const char *spool_dir, GError **error);

/* Returns the ids of the jobs that are not marked as ended, but have no profiled step running on
 * this node, as an array of uint32_t that the caller frees with g_array_unref(). Such a job is
 * between steps, or has missed its epilog. The array is empty if the spool cannot be read. */
GArray *ended_job_list_idle(const char *spool_dir);

/* Gives USER the supplementary groups that the plugin has saved in a job's DIRECTORY, if it has.
 * The job need not have ended. */
void ended_job_read_groups(struct user *user, const char *directory);
