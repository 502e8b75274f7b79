/* From the parts in the store to the profile, and to the summary in the job's accounting record. */
#pragma once

#include "common/config.h"
#include "reporter/store/store.h"
#include "reporter/util/user.h"

/* Carried from job to job. */
struct merge_totals {
	unsigned summaries;	 /* those that were missing or out of date */
	bool accounting_is_down; /* so it is not asked again, which might take a long time each */
};

struct job_merge {
	struct stored_job job;
	struct user user;
	enum config_field field;
	bool leaves_summary; /* to a `flush` of the store, for which the job stays queued */
	int gather_s;	     /* how long to wait for the other nodes' parts */
	int timeout_s;	     /* and how long to go on trying after a failure */
	struct merge_totals *totals;
};

/* Writes the profile and then the summary, again if parts arrive meanwhile. The job stays queued
 * until that is done. If accounting has not seen the job end, the error is REPORTER_ERROR_NOT_YET.
 *
 * If another process is finishing the job, it fails at once with REPORTER_ERROR_BUSY. That process
 * will see every part that was stored before this call. */
bool merge_job(const struct job_merge *merge, GError **error);
