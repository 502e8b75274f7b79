/* A job that has ended on this node, and whose data is still in the spool.
 *
 * The epilog renames the job's directory to ended.JOB.LEADER.START.END.NODE@CLUSTER. That frees the
 * old name for a requeue, and keeps all that a later delivery needs where only root can change it.
 */
#pragma once

#include "reporter/model/attempts.h"
#include "reporter/util/user.h"

struct ended_job {
	const char *cluster; /* all strings are interned */
	const char *node;
	uint32_t id;
	uint32_t leader_id; /* the same, unless the job is heterogeneous */
	/* Filled in by the functions below. */
	struct part part;
	struct user user;
	const char *directory;
	const char *ranks_dir;
};

/* Renames the directory of the job that the first four fields of JOB name, and fills in the rest.
 * Fails with REPORTER_ERROR_NO_PROFILE if there is none. */
bool ended_job_mark(const char *spool_dir, struct ended_job *job, GError **error);

/* All the ended jobs in the spool, as an array of struct ended_job. */
GArray *ended_job_list(const char *spool_dir, GError **error);

/* The ids of the jobs that are not claimed, and have no step here now, as an array of uint32_t. */
GArray *ended_job_list_idle(const char *spool_dir);
