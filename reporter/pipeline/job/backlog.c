#include "reporter/pipeline/job/backlog.h"

#include <stdio.h>
#include <unistd.h>

#include "reporter/pipeline/job/lease.h"
#include "reporter/pipeline/job/store_scan.h"
#include "reporter/util/error.h"
#include "reporter/util/log.h"

enum {
	/* This is how long we go on without progress. After an outage, slurmctld takes a while to
	 * tell slurmdbd what has happened. It also outlasts the lease of a process that has
	 * died. */
	TIMEOUT_S = LEASE_EXPIRY_S + 5,
	PAUSE_S = 2,
	MAX_TRIES_BETWEEN_PAUSES = 20,
	ABANDON_S = 7 * 24 * 3600,
};

enum outcome {
	OUTCOME_DONE,
	OUTCOME_LACKS_SUMMARY, /* accounting is down, but the profile has been written */
	OUTCOME_FAILED,
	OUTCOME_TRY_AGAIN,
};

static enum outcome try_job(const struct backlog_job *job, const struct job_merge *merge,
			    bool rewrites, GError **error)
{
	const struct merge_totals *totals = merge->totals;
	struct merge_totals before = *totals;
	bool is_merged = merge_job(merge, error);

	if (totals->summaries > before.summaries)
		printf("Wrote the summary of job %u.\n", job->id);
	if (is_merged)
		return OUTCOME_DONE;
	if (error_is(*error, REPORTER_ERROR_BUSY))
		return job->is_just_delivered ? OUTCOME_DONE : OUTCOME_TRY_AGAIN;
	if (job->age_s > ABANDON_S && !totals->accounting_is_down) {
		log_note("giving up after a week: %s", (*error)->message);
		store_scan_abandon(&merge->job);
		return OUTCOME_DONE;
	}
	if (error_is(*error, REPORTER_ERROR_NOT_YET))
		return rewrites ? OUTCOME_DONE : OUTCOME_TRY_AGAIN;
	if (!before.accounting_is_down)
		log_error(*error);
	return totals->accounting_is_down ? OUTCOME_LACKS_SUMMARY : OUTCOME_FAILED;
}

static void note_leftovers(unsigned count, uid_t uid, const GError *last_failure)
{
	log_note("%u of the jobs of user %u %s%s%s", count, uid,
		 error_is(last_failure, REPORTER_ERROR_NOT_YET)
			 ? "wait for accounting to see them end"
			 : "are left for the next time",
		 last_failure ? "; " : "", last_failure ? last_failure->message : "");
}

static int64_t now_s(void)
{
	return g_get_monotonic_time() / G_USEC_PER_SEC;
}

bool backlog_merge(const GArray *jobs, struct job_merge merge, bool rewrites)
{
	g_autoptr(GQueue) left = g_queue_new();
	g_autoptr(GError) failure = NULL;
	int64_t deadline_s = rewrites ? INT64_MAX : now_s() + BACKLOG_BUDGET_S;
	int64_t progress_s = now_s();
	unsigned idle_tries = 0;
	bool has_failed = false;

	for (unsigned i = 0; i < jobs->len; i++)
		g_queue_push_tail(left, &g_array_index(jobs, struct backlog_job, i));
	while (left->length > 0 && now_s() <= MIN(deadline_s, progress_s + TIMEOUT_S)) {
		struct backlog_job *job = g_queue_pop_head(left);
		enum outcome outcome;

		merge.job.cluster = job->cluster;
		merge.job.id = job->id;
		g_clear_error(&failure);
		outcome = try_job(job, &merge, rewrites, &failure);
		if (outcome != OUTCOME_TRY_AGAIN) {
			has_failed |= outcome != OUTCOME_DONE;
			progress_s = outcome == OUTCOME_FAILED && !rewrites ? progress_s : now_s();
			idle_tries = 0;
			continue;
		}
		g_queue_push_tail(left, job);
		if (++idle_tries >= MIN(left->length, MAX_TRIES_BETWEEN_PAUSES)) {
			sleep(PAUSE_S);
			idle_tries = 0;
		}
	}
	if (left->length > 0)
		note_leftovers(left->length, merge.job.uid, failure);
	return !has_failed && left->length == 0;
}
