/* Merges a job that has ended. Each node has left a part in the store, which is the profile of that
 * node alone. This makes the job's profile from the parts, and writes its one-line summary into the
 * job's accounting record. It runs after the epilog, and in `mpi-profile flush`. Everything that
 * touches the store is done in child processes, as the job's user. */
#pragma once

#include "common/config.h"
#include "reporter/store/store.h"
#include "reporter/util/user.h"

/* Holds the state that is carried from one job to the next. */
struct merge_totals {
	unsigned summaries;	 /* how many were written, being missing or out of date */
	bool accounting_is_down; /* if set, it is not asked again, as each try might take long */
};

/* Says which job to merge, and how. */
struct job_merge {
	struct stored_job job;
	struct user user;	 /* the job's user */
	enum config_field field; /* the comment field for the summary */
	bool leaves_summary;	 /* write only the profile, and keep the job queued for `flush` */
	int gather_s;		 /* how long to wait first, for the other nodes' parts */
	int timeout_s;		 /* how long to go on trying after a failure */
	struct merge_totals *totals; /* updated by the merge */
};

/* Writes the profile and then the summary of each attempt of the job, and does so again if parts
 * arrive meanwhile. The job stays in the store's queue until that is done.
 *
 * Returns false with ERROR set on failure. The code is REPORTER_ERROR_NOT_YET if accounting has not
 * seen the job end. If another process is merging the job, it fails at once with
 * REPORTER_ERROR_BUSY; that process will see every part that was stored before this call. */
bool merge_job(const struct job_merge *merge, GError **error);
