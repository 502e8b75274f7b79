#include "reporter/collect/finish.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

#include "reporter/collect/merge.h"
#include "reporter/error.h"
#include "reporter/log.h"
#include "reporter/render/summary.h"
#include "reporter/slurm/accounting.h"
#include "reporter/store/profile_file.h"

enum {
	PAUSE_S = 2,
	LONGEST_RETRY_PAUSE_S = 30,
	STORE_TIMEOUT_S = 60,
	MERGE_TIMEOUT_S = 1800,
	MAX_REPEATS = 100, /* a user could go on adding parts for ever */
};

/* One pass over the job. The functions named ..._as_user() get a copy of it, through fork. */
struct round {
	const struct finish *finish;
	GArray *records; /* NULL if accounting did not answer */
	const struct job_record *record;
};

/* What the user's side tells root about the store. */
struct progress {
	unsigned part_count;
	int last_attempt_has_record;
};

static GString *call(const struct round *round, int timeout_s, child_task *task, GError **error)
{
	return child_call(&round->finish->user, timeout_s, task, round, error);
}

static bool lock_as_user(const void *data, GString *reply, GError **error)
{
	const struct stored_job *job = data;
	int64_t now_unix_s = time(NULL);

	if (!store_lock(job, now_unix_s))
		return true;
	/* Whoever loses the lock has left a part before, so we see it. Whoever comes after the
	 * lock is gone takes a new one. */
	sleep(PAUSE_S);
	store_unlock(job, now_unix_s);
	g_string_assign(reply, "won");
	return true;
}

bool finish_is_ours(const struct finish *finish)
{
	g_autoptr(GString) reply =
		child_call(&finish->user, STORE_TIMEOUT_S, lock_as_user, &finish->job, NULL);

	return !reply || reply->len > 0;
}

static bool has_part_at(const struct attempt *attempt, int64_t start_unix_s)
{
	for (unsigned i = 0; i < attempt->parts->len; i++)
		if (g_array_index(attempt->parts, struct part, i).start_unix_s == start_unix_s)
			return true;
	return false;
}

static bool write_profile(const struct stored_job *job, const struct attempt *attempt,
			  const GArray *stored, GError **error)
{
	g_autofree char *name = store_profile_name(attempt);
	g_autofree char *path = store_path(job, name);
	g_autoptr(profile_t) profile = NULL;

	/* Profiles of fewer parts go first: without any, `show` waits or merges for itself. */
	for (unsigned i = 0; i < stored->len; i++) {
		const struct stored_profile *old = &g_array_index(stored, struct stored_profile, i);
		g_autofree char *old_path = store_path(job, old->name);

		if (strcmp(old->name, name) != 0 && has_part_at(attempt, old->start_unix_s))
			unlink(old_path);
	}
	if (access(path, F_OK) == 0)
		return true;
	profile = merge_attempt(job, attempt);
	return profile_file_save(profile, path, error);
}

static GPtrArray *list_attempts(const struct round *round, struct job_listing **listing,
				GError **error)
{
	*listing = store_list_job(&round->finish->job, error);
	return *listing ? attempts_of((*listing)->parts, round->records) : NULL;
}

static bool write_profiles_as_user(const void *data, GString *reply, GError **error)
{
	const struct round *round = data;
	g_autoptr(job_listing_t) listing = NULL;
	g_autoptr(GPtrArray) attempts = list_attempts(round, &listing, error);
	struct progress progress = {0};

	if (!attempts)
		return false;
	progress.part_count = listing->parts->len;
	for (unsigned i = 0; i < attempts->len; i++) {
		const struct attempt *attempt = attempts->pdata[i];

		if (!write_profile(&round->finish->job, attempt, listing->profiles, error))
			return false;
		progress.last_attempt_has_record = attempt->record != NULL;
	}
	g_string_append_len(reply, (const char *)&progress, sizeof(progress));
	return true;
}

static bool count_parts_as_user(const void *data, GString *reply, GError **error)
{
	const struct round *round = data;
	g_autoptr(job_listing_t) listing = store_list_job(&round->finish->job, error);

	if (listing)
		g_string_append_len(
			reply, (const char *)&(struct progress){.part_count = listing->parts->len},
			sizeof(struct progress));
	return listing != NULL;
}

/* Replies with nothing if no part belongs to the record. */
static bool summarise_as_user(const void *data, GString *reply, GError **error)
{
	const struct round *round = data;
	const struct job_record *record = round->record;
	g_autoptr(job_listing_t) listing = NULL;
	g_autoptr(GPtrArray) attempts = list_attempts(round, &listing, error);

	for (unsigned i = 0; attempts && i < attempts->len; i++) {
		g_autofree char *name = store_profile_name(attempts->pdata[i]);
		g_autofree char *path = store_path(&round->finish->job, name);
		g_autofree char *line = NULL;
		g_autoptr(profile_t) profile = NULL;

		if (((struct attempt *)attempts->pdata[i])->record != record)
			continue;
		profile = profile_file_load(path, round->finish->job.uid, error);
		if (!profile)
			return false;
		/* Accounting counts whole seconds, so the job may have had one more. */
		line = summary_render(
			profile, (double)record->cpus *
					 (double)(record->end_unix_s - record->start_unix_s + 1));
		g_string_assign(reply, line);
	}
	return attempts != NULL;
}

static bool ask_progress(const struct round *round, int timeout_s, child_task *task,
			 struct progress *progress, GError **error)
{
	g_autoptr(GString) reply = call(round, timeout_s, task, error);

	if (reply)
		memcpy(progress, reply->str, MIN(reply->len, sizeof(*progress)));
	return reply != NULL;
}

static bool write_summary(const struct round *round, GError **error)
{
	const struct finish *finish = round->finish;
	g_autoptr(GString) line = call(round, MERGE_TIMEOUT_S, summarise_as_user, error);

	if (!line || line->len == 0)
		return line != NULL;
	if (!summary_is_valid(line->str))
		return fail(error, "the summary is malformed");
	if (round->record->has_foreign_comment) {
		log_note("job %u gets no summary: the field holds another tool's comment",
			 finish->job.id);
		return true;
	}
	return accounting_write(finish->job.cluster, finish->job.id, round->record, finish->field,
				line->str, error);
}

static bool write_summaries(struct round *round, GError **error)
{
	for (unsigned i = 0; i < round->records->len; i++) {
		round->record = &g_array_index(round->records, struct job_record, i);
		if (round->record->end_unix_s && !write_summary(round, error))
			return false;
	}
	return true;
}

static bool run_round(const struct finish *finish, bool *parts_changed, GError **error)
{
	const struct stored_job *job = &finish->job;
	bool wants_summary = finish->field != CONFIG_FIELD_NONE;
	g_autoptr(GError) accounting_error = NULL;
	g_autoptr(GArray) records = wants_summary
					    ? accounting_read(job->cluster, job->id, job->uid,
							      finish->field, &accounting_error)
					    : NULL;
	struct round round = {.finish = finish, .records = records};
	struct progress merged = {0};
	struct progress now = {0};

	/* The profile does not wait for accounting. */
	if (!ask_progress(&round, MERGE_TIMEOUT_S, write_profiles_as_user, &merged, error))
		return false;
	if (accounting_error)
		return fail(error, "%s", accounting_error->message);
	if (wants_summary && !write_summaries(&round, error))
		return false;
	if (wants_summary && !merged.last_attempt_has_record)
		return fail(error, "accounting has no ended record of it for user %u", job->uid);
	/* Another finisher may have seen more parts, and we may just have overwritten its work. */
	if (!ask_progress(&round, STORE_TIMEOUT_S, count_parts_as_user, &now, error))
		return false;
	*parts_changed = now.part_count != merged.part_count;
	return true;
}

bool finish_job(const struct finish *finish, int patience_s, GError **error)
{
	int64_t deadline_us = g_get_monotonic_time() + (int64_t)patience_s * G_USEC_PER_SEC;
	unsigned pause_s = 1;

	for (int repeat = 0; repeat < MAX_REPEATS; repeat++) {
		g_autoptr(GError) trouble = NULL;
		bool parts_changed = false;

		if (run_round(finish, &parts_changed, &trouble)) {
			if (!parts_changed)
				return true;
			continue;
		}
		if (g_get_monotonic_time() >= deadline_us)
			return fail(error, "cannot finish job %u: %s", finish->job.id,
				    trouble->message);
		sleep(pause_s);
		pause_s = MIN(2 * pause_s, LONGEST_RETRY_PAUSE_S);
	}
	return fail(error, "cannot finish job %u: its parts keep changing", finish->job.id);
}
