/* Merges a job that has ended. Each node has left a part, the profile of that node alone, in the
 * store, the directory that all nodes share. Merging makes the job's profile from the parts, and
 * writes the summary, one line about the job, into its accounting record. It happens in the
 * background after the job's epilog, and in `mpi-profile flush`. Everything that touches the store
 * is done in child processes, as the job's user. */
#pragma once

#include "common/config.h"
#include "reporter/store/store.h"
#include "reporter/util/user.h"

/* Holds the state that is carried from one job to the next. */
struct merge_totals {
	unsigned summaries;	 /* how many were written; one that was up to date does not count */
	bool accounting_is_down; /* if set, later jobs do not ask slurmdbd, which may hang */
};

/* Says which job to merge, and how. */
struct job_merge {
	struct stored_job job;
	struct user user;	 /* the job's user */
	enum config_field field; /* the comment field for the summary; CONFIG_FIELD_NONE for none */
	bool leaves_summary;	 /* write only the profile, and keep the job queued for `flush` */
	int gather_s;		 /* how long to wait first, for the other nodes' parts */
	int timeout_s;		 /* for how long failures are retried; 0 for no retry */
	struct merge_totals *totals; /* updated by the merge; never NULL */
};

/* Writes the profile and then the summary of each attempt of the job; a requeued job has several
 * attempts. If parts arrive meanwhile, it writes both again. The job stays in the store's queue of
 * pending work (store/queue.h) until both are up to date. If the comment field holds text that is
 * no summary, the text is left alone, and that is logged but is no failure.
 *
 * Returns false with ERROR set on failure, though the profile may have been written. The code is
 * REPORTER_ERROR_NOT_YET if accounting has not seen the job end. If another process is merging the
 * job, this call fails at once with REPORTER_ERROR_BUSY; the other process will see every part that
 * was stored before this call. */
bool merge_job(const struct job_merge *merge, GError **error);
