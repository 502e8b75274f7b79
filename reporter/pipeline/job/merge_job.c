#include "reporter/pipeline/job/merge_job.h"

#include <string.h>
#include <unistd.h>

#include "reporter/codec/summary_writer.h"
#include "reporter/pipeline/job/lease.h"
#include "reporter/pipeline/job/merge_parts.h"
#include "reporter/slurm/accounting.h"
#include "reporter/slurm/client.h"
#include "reporter/store/listing.h"
#include "reporter/store/profile_file.h"
#include "reporter/store/queue.h"
#include "reporter/util/child.h"
#include "reporter/util/error.h"
#include "reporter/util/log.h"

enum {
	MAX_RETRY_PAUSE_S = 15,
	STORE_TIMEOUT_S = 60,
	MERGE_TIMEOUT_S = 1800,
	MAX_LATE_REPEATS = 3, /* a user could go on adding parts for ever */
};

/* The child that writes the profiles replies with this. */
struct progress {
	unsigned part_count;
	int lacks_record; /* accounting has no ended record for the last attempt */
};

/* Holds one pass over the job. The functions named ..._as_user() run in a child, and see a copy of
 * it. */
struct pass {
	const struct job_merge *merge;
	GArray *records;		 /* NULL if accounting did not answer */
	const struct job_record *record; /* the one whose summary is being written */
	const GArray *details;		 /* of that record, as struct slurm_record */
	struct progress progress;
};

static GString *call_as_user(const struct pass *pass, int timeout_s, child_task *task,
			     GError **error)
{
	return child_call(&pass->merge->user, timeout_s, task, pass, error);
}

static bool write_profile(const struct stored_job *job, const struct attempt *attempt,
			  const GArray *stored, GError **error)
{
	g_autofree char *name = attempt_profile_name(attempt);
	g_autofree char *path = store_path(job, name);
	g_autoptr(profile_t) profile = NULL;
	bool exists = strcmp(name, g_array_index(attempt->parts, struct part, 0).name) == 0;

	/* Outdated profiles are removed first. While there is none, `show` waits or merges the
	 * parts itself. */
	array_for_each(const struct stored_profile, old, stored) {
		g_autofree char *old_path = store_path(job, old->name);

		if (strcmp(old->name, name) == 0)
			exists = true;
		else if (part_starting_at(attempt->parts, old->start_unix_s))
			unlink(old_path);
	}
	if (exists)
		return true;
	profile = merge_attempt(job, attempt, UNREADABLE_PART_FAILS, error);
	return profile && profile_file_save(profile, PROFILE_COMPACT, path, error);
}

static GPtrArray *list_attempts(const struct pass *pass, struct job_listing **listing,
				GError **error)
{
	*listing = job_listing_read(&pass->merge->job, error);
	return *listing ? attempts_of((*listing)->parts, pass->records) : NULL;
}

static bool write_profiles_as_user(const void *data, GString *reply, GError **error)
{
	const struct pass *pass = data;
	g_autoptr(job_listing_t) listing = NULL;
	g_autoptr(GPtrArray) attempts = list_attempts(pass, &listing, error);
	struct progress progress = {0};

	if (!attempts)
		return false;
	progress.part_count = listing->parts->len;
	pointers_for_each(const struct attempt, attempt, attempts) {
		if (!write_profile(&pass->merge->job, attempt, listing->profiles, error))
			return false;
		progress.lacks_record = !attempt->record;
	}
	g_string_append_len(reply, (const char *)&progress, sizeof(progress));
	return true;
}

/* Writes the job's first profile before accounting is asked, so that it does not wait for a frozen
 * slurmdbd. Later ones do wait, since only accounting can be trusted to keep a later attempt apart
 * from the first. */
static bool write_first_profile_as_user(const void *data, GString *reply, GError **error)
{
	const struct pass *pass = data;
	g_autoptr(job_listing_t) listing = job_listing_read(&pass->merge->job, error);

	return listing &&
	       (listing->profiles->len > 0 || write_profiles_as_user(data, reply, error));
}

/* Marks the job as done, and then looks for new parts. A node stores its part and then queues the
 * job, so either we see the part, or its entry in the queue survives. The reply is empty unless the
 * parts have changed. */
static bool dequeue_as_user(const void *data, GString *reply, GError **error)
{
	const struct pass *pass = data;
	const struct stored_job *job = &pass->merge->job;
	g_autoptr(job_listing_t) listing = NULL;

	if (!pass->merge->leaves_summary) {
		if (!queue_add(job, QUEUE_DONE, error))
			return false;
		queue_remove(job, QUEUE_TODO);
	}
	listing = job_listing_read(job, NULL);
	if (listing && listing->parts->len == pass->progress.part_count)
		return true;
	g_string_assign(reply, "changed");
	return queue_add(job, QUEUE_TODO, error);
}

/* Adds to PROFILE what only accounting knows. */
static void apply_record(struct profile *profile, const struct pass *pass)
{
	const struct job_record *record = pass->record;

	profile->has_lost_node |= record->has_lost_node;
	if (record->suspended_s > 0)
		profile_find_unseen_suspension(profile,
					       (double)(record->end_unix_s - record->start_unix_s),
					       (double)record->suspended_s);
	allocation_apply(profile, pass->details);
}

/* Replies with the summary for the pass's record, or with nothing if no part belongs to that
 * record. */
static bool summarise_as_user(const void *data, GString *reply, GError **error)
{
	const struct pass *pass = data;
	const struct job_record *record = pass->record;
	g_autoptr(job_listing_t) listing = NULL;
	g_autoptr(GPtrArray) attempts = list_attempts(pass, &listing, error);

	for (unsigned i = 0; attempts && i < attempts->len; i++) {
		g_autofree char *name = attempt_profile_name(attempts->pdata[i]);
		g_autofree char *path = store_path(&pass->merge->job, name);
		g_autofree char *line = NULL;
		g_autoptr(profile_t) profile = NULL;

		if (((struct attempt *)attempts->pdata[i])->record != record)
			continue;
		profile = profile_file_load(path, pass->merge->job.uid, error);
		if (!profile)
			return false;
		apply_record(profile, pass);
		if (!profile_file_save(profile, PROFILE_COMPACT, path, error))
			return false;
		line = summary_render(profile);
		g_string_assign(reply, line);
	}
	return attempts != NULL;
}

static bool write_summary(const struct pass *pass, GError **error)
{
	const struct job_merge *merge = pass->merge;
	g_autoptr(GString) line = call_as_user(pass, MERGE_TIMEOUT_S, summarise_as_user, error);
	enum accounting_outcome outcome;

	if (!line || line->len == 0)
		return line != NULL;
	if (strlen(line->str) != line->len || !summary_is_valid(line->str))
		return fail(error, "the summary is malformed");
	outcome = accounting_write(&merge->job, pass->record, merge->field, line->str, error);
	if (outcome == ACCOUNTING_IS_FOREIGN)
		log_note("job %u gets no summary: the field holds another tool's comment",
			 merge->job.id);
	merge->totals->summaries += outcome == ACCOUNTING_WRITTEN;
	return outcome != ACCOUNTING_FAILED;
}

static bool write_summaries(struct pass *pass, GError **error)
{
	array_for_each(const struct job_record, record, pass->records) {
		g_autoptr(GArray) details = NULL;

		if (!record->end_unix_s || !record->start_unix_s)
			continue;
		details = accounting_read_attempt(&pass->merge->job, record->end_unix_s, false,
						  error);
		if (!details)
			return false;
		if (details->len == 0)
			return not_yet(error, "accounting has not seen all its components end");
		pass->record = record;
		pass->details = details;
		if (!write_summary(pass, error))
			return false;
	}
	return true;
}

static GArray *read_records(const struct job_merge *merge, GError **error)
{
	GArray *records = NULL;

	if (merge->totals->accounting_is_down)
		fail(error, "accounting does not answer");
	else
		records = accounting_read(&merge->job, error);
	merge->totals->accounting_is_down = !records;
	return records;
}

static bool write_profiles(struct pass *pass, GError **error)
{
	g_autoptr(GString) reply =
		call_as_user(pass, MERGE_TIMEOUT_S, write_profiles_as_user, error);

	if (reply)
		memcpy(&pass->progress, reply->str, MIN(reply->len, sizeof(pass->progress)));
	return reply != NULL;
}

static bool write_with_accounting(struct pass *pass, GError **error)
{
	g_autoptr(GString) first =
		call_as_user(pass, MERGE_TIMEOUT_S, write_first_profile_as_user, error);
	g_autoptr(GError) outage = NULL;
	g_autoptr(GArray) records = first ? read_records(pass->merge, &outage) : NULL;
	bool is_written;

	pass->records = records;
	is_written = first && write_profiles(pass, error) &&
		     (records ? write_summaries(pass, error) : fail(error, "%s", outage->message));
	pass->records = NULL;
	return is_written && (!pass->progress.lacks_record ||
			      not_yet(error, "accounting has no ended record of it for user %u",
				      pass->merge->job.uid));
}

/* Without accounting, only slurmctld knows what the job had, and it forgets that within minutes. */
static bool add_allocation_as_user(const void *data, GString *reply, GError **error)
{
	const struct stored_job *job = &((const struct pass *)data)->merge->job;
	g_autoptr(job_listing_t) listing = job_listing_read(job, error);
	const char *name = listing ? job_listing_latest(listing) : NULL;
	g_autofree char *path = name ? store_path(job, name) : NULL;
	g_autoptr(profile_t) profile = path ? profile_file_load(path, job->uid, error) : NULL;
	g_autoptr(GArray) records = NULL;

	if (!profile || profile->allocation.cpus)
		return profile || (listing && !name);
	records = client_job_records(job->id);
	allocation_apply(profile, records);
	return records->len == 0 || profile_file_save(profile, PROFILE_COMPACT, path, error);
}

static bool run_pass(struct pass *pass, GError **error)
{
	pass->progress = (struct progress){0};
	if (pass->merge->field == CONFIG_FIELD_NONE)
		return write_profiles(pass, error) &&
		       child_run(&pass->merge->user, MERGE_TIMEOUT_S, add_allocation_as_user, pass,
				 error);
	if (pass->merge->leaves_summary)
		return write_profiles(pass, error);
	return write_with_accounting(pass, error);
}

static bool run_passes_until(struct pass *pass, int64_t deadline_us, GError **error)
{
	for (unsigned pause_s = 1;; pause_s = MIN(2 * pause_s, MAX_RETRY_PAUSE_S)) {
		if (run_pass(pass, error))
			return true;
		if (g_get_monotonic_time() >= deadline_us)
			return false;
		g_clear_error(error);
		sleep(pause_s);
		pass->merge->totals->accounting_is_down = false;
	}
}

static bool merge_once(const struct job_merge *merge, int64_t deadline_us, bool *parts_changed,
		       GError **error)
{
	struct pass pass = {.merge = merge};
	g_autoptr(GString) change = NULL;
	struct lease lease;
	bool is_written;

	if (!lease_take(&lease, &merge->job, &merge->user, error))
		return false;
	sleep((unsigned)merge->gather_s);
	is_written = run_passes_until(&pass, deadline_us, error);
	/* A process that failed to get the lease has stored its part before. So we look for new
	 * parts only after releasing the lease. */
	lease_release(&lease);
	change = is_written ? call_as_user(&pass, STORE_TIMEOUT_S, dequeue_as_user, error) : NULL;
	*parts_changed = change && change->len > 0;
	return change != NULL;
}

static bool merge_until_settled(const struct job_merge *merge, GError **error)
{
	int64_t deadline_us = g_get_monotonic_time() + (int64_t)merge->timeout_s * G_USEC_PER_SEC;
	int late_repeats = 0;

	while (late_repeats < MAX_LATE_REPEATS) {
		bool parts_changed;

		if (!merge_once(merge, deadline_us, &parts_changed, error))
			return false;
		if (!parts_changed)
			return true;
		if (g_get_monotonic_time() >= deadline_us)
			late_repeats++;
	}
	return fail(error, "its parts keep changing");
}

bool merge_job(const struct job_merge *merge, GError **error)
{
	if (merge_until_settled(merge, error))
		return true;
	g_prefix_error(error, "cannot finish job %u: ", merge->job.id);
	return false;
}
