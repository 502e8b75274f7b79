#include "reporter/pipeline/job/store_scan.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "reporter/pipeline/job/compact.h"
#include "reporter/slurm/installation.h"
#include "reporter/util/child.h"
#include "reporter/util/error.h"
#include "reporter/util/files.h"
#include "reporter/util/log.h"

enum {
	TIMEOUT_S = 20,
	LISTING_TIMEOUT_S = 120,
	COMPACTION_TIMEOUT_S = 120, /* what is left waits for the next time */
	MAX_EVICTIONS = 100,
};

static bool check_in_child(const void *store_dir, GString *reply, GError **error)
{
	return store_check(store_dir, error);
}

bool store_scan_check(const char *store_dir, GError **error)
{
	if (child_run(NULL, TIMEOUT_S, check_in_child, store_dir, error))
		return true;
	g_prefix_error(error, "cannot use %s: ", store_dir);
	return false;
}

static bool probe_in_child(const void *store_dir, GString *reply, GError **error)
{
	g_string_assign(reply, store_squashes_us(store_dir) ? "squashed" : "");
	return true;
}

bool store_scan_is_root_squashed(const char *store_dir)
{
	g_autoptr(GString) reply = child_call(NULL, TIMEOUT_S, probe_in_child, store_dir, NULL);

	return reply && reply->len > 0;
}

static bool list_users_in_child(const void *job, GString *reply, GError **error)
{
	g_autoptr(GArray) users = store_list_users(job, error);

	if (users)
		g_string_append_len(reply, users->data,
				    (gssize)(users->len * sizeof(struct user_entry)));
	return users != NULL;
}

static bool move_aside_as_owner(const void *job, GString *reply, GError **error)
{
	g_autofree char *path = store_user_path(job);
	g_autofree char *new_path = g_strdup_printf("%s-moved-%08x", path, g_random_int());

	return rename(path, new_path) == 0 || fail(error, "cannot rename it: %m");
}

/* The store is sticky, and root may be squashed, so only the entry's owner can do this. */
static void evict(const struct stored_job *job, uid_t owner)
{
	g_autofree char *path = store_user_path(job);
	struct user user = user_of(owner);
	g_autoptr(GError) failure = NULL;
	bool is_moved = child_run(&user, TIMEOUT_S, move_aside_as_owner, job, &failure);

	log_note("%s was made by user %u; %s", path, owner,
		 is_moved ? "moved it aside" : failure->message);
}

GArray *store_scan_users(const char *store_dir, const char *cluster, bool evicts, GError **error)
{
	struct stored_job job = {.store_dir = store_dir, .cluster = cluster};
	g_autoptr(GArray) entries = NULL;
	unsigned evictions = evicts ? 0 : MAX_EVICTIONS;
	GArray *uids;

	if (cluster)
		entries = child_call_for_array(NULL, LISTING_TIMEOUT_S, list_users_in_child, &job,
					       sizeof(struct user_entry), error);
	else
		fail(error, "cannot tell which jobs of the store are this cluster's: %s",
		     installation_why_no_answer("slurmctld does not answer"));
	if (!entries)
		return NULL;
	uids = array_new(uint32_t);
	array_for_each(const struct user_entry, entry, entries) {
		job.uid = entry->uid;
		if (entry->owner == entry->uid && (geteuid() == 0 || geteuid() == entry->uid))
			g_array_append_val(uids, entry->uid);
		/* An entry that root owns may have been restored from a backup, and is left
		 * alone. */
		if (entry->owner != entry->uid && entry->owner != 0 && evictions++ < MAX_EVICTIONS)
			evict(&job, entry->owner);
	}
	return uids;
}

static bool compact_as_user(const void *job, GString *reply, GError **error)
{
	compact_jobs(job);
	return true;
}

static bool list_queue_as_user(const void *data, GString *reply, GError **error)
{
	struct stored_job job = *(const struct stored_job *)data;
	g_autoptr(GArray) entries =
		store_check_user(&job, error) ? queue_list(&job, QUEUE_TODO) : NULL;

	for (unsigned i = 0; entries && i < entries->len; i++) {
		const struct queue_entry *entry = &g_array_index(entries, struct queue_entry, i);
		g_autofree char *path = NULL;

		job.id = entry->job_id;
		path = store_path(&job, NULL);
		/* A job whose directory has been deleted needs nothing more. */
		if (!files_look_up(path, NULL) && errno == ENOENT)
			queue_remove(&job, QUEUE_TODO);
		else
			g_string_append_len(reply, (const char *)entry, sizeof(*entry));
	}
	return entries != NULL;
}

static bool list_all_as_user(const void *job, GString *reply, GError **error)
{
	g_autoptr(GArray) ids = store_list_jobs(job, error);

	for (unsigned i = 0; ids && i < ids->len; i++) {
		struct queue_entry entry = {.job_id = g_array_index(ids, uint32_t, i)};

		g_string_append_len(reply, (const char *)&entry, sizeof(entry));
	}
	return ids != NULL;
}

GArray *store_scan_jobs(const struct stored_job *job, bool wants_all, GError **error)
{
	struct user user = user_of(job->uid);

	child_run(&user, COMPACTION_TIMEOUT_S, compact_as_user, job, NULL);
	return child_call_for_array(&user, LISTING_TIMEOUT_S,
				    wants_all ? list_all_as_user : list_queue_as_user, job,
				    sizeof(struct queue_entry), error);
}

static bool abandon_as_user(const void *job, GString *reply, GError **error)
{
	queue_remove(job, QUEUE_TODO);
	return queue_add(job, QUEUE_DONE, error);
}

void store_scan_abandon(const struct stored_job *job)
{
	struct user user = user_of(job->uid);

	child_run(&user, TIMEOUT_S, abandon_as_user, job, NULL);
}
