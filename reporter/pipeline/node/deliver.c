#include "reporter/pipeline/node/deliver.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/spool.h"
#include "reporter/pipeline/node/collect.h"
#include "reporter/pipeline/node/step_events.h"
#include "reporter/store/listing.h"
#include "reporter/store/profile_file.h"
#include "reporter/store/queue.h"
#include "reporter/symbols/symbols.h"
#include "reporter/util/child.h"
#include "reporter/util/error.h"
#include "reporter/util/files.h"
#include "reporter/util/intern.h"

#define WAITING_PART_NAME "part.json.gz"

enum {
	TIMEOUT_S = 600
};

struct delivery {
	const struct ended_job *job;
	struct stored_job destination;
};

struct stored_job deliver_destination(const struct ended_job *job, const char *store_dir)
{
	return (struct stored_job){store_dir, job->cluster, job->user.uid, job->leader_id};
}

static char *stored_part_path(const struct delivery *delivery, bool is_lead)
{
	struct part part = delivery->job->part;
	g_autofree char *name = NULL;

	part.is_lead = is_lead;
	name = part_name(&part, delivery->job->id, delivery->job->node);
	return store_path(&delivery->destination, name);
}

/* An earlier delivery may have died while it was emptying the spool. */
static bool is_delivered(const struct delivery *delivery)
{
	g_autofree char *as_lead = stored_part_path(delivery, true);
	g_autofree char *as_rest = stored_part_path(delivery, false);

	return files_look_up(as_lead, NULL) || files_look_up(as_rest, NULL);
}

/* Returns the part that an earlier attempt to deliver has left at WAITING_PATH, or else makes it.
 * The node with a rank 0 resolves symbols now, while the program is still there. Its call sites
 * stay apart by address, so that they can name those of the other parts. */
static struct profile *part_of(const struct ended_job *job, const char *waiting_path,
			       GError **error)
{
	g_autoptr(symbols_t) symbols = symbols_new(NULL);
	g_autoptr(GError) failure = NULL;
	struct profile *part = files_look_up(waiting_path, NULL)
				       ? profile_file_load(waiting_path, job->user.uid, &failure)
				       : NULL;

	if (failure && !error_is(failure, REPORTER_ERROR_DAMAGED)) {
		g_propagate_error(error, g_steal_pointer(&failure));
		return NULL;
	}
	if (!part) {
		part = collect_directory(job->ranks_dir, error);
		if (!part)
			return NULL;
		profile_stop(part);
		step_events_apply(part, job->ranks_dir);
		array_for_each(struct node_allocation, node, part->nodes)
			node->name = intern_text(job->node);
		if (profile_has_rank_zero(part))
			symbols_resolve(symbols, part);
	}
	part->cluster = intern_text(job->cluster);
	part->job_id = job->leader_id;
	return part;
}

/* Replaces the rank files by the part, which takes far less of the node's memory. */
static void save_in_spool(const struct ended_job *job, const struct profile *part, const char *path)
{
	g_autoptr(GPtrArray) names = files_list(job->ranks_dir, "", NULL);

	if (!names || !profile_file_save(part, PROFILE_AS_PART, path, NULL))
		return;
	for (unsigned i = 0; i < names->len; i++)
		if (collect_reads_file(names->pdata[i]))
			files_remove(job->ranks_dir, names->pdata[i]);
}

/* Where jobs are profiled by default, most one-node jobs use no MPI, and should not touch the
 * store. */
static bool has_data(const struct ended_job *job)
{
	g_autoptr(GPtrArray) names = files_list(job->ranks_dir, "", NULL);

	for (unsigned i = 0; names && i < names->len; i++)
		if (collect_reads_file(names->pdata[i]) ||
		    strcmp(names->pdata[i], WAITING_PART_NAME) == 0 ||
		    strcmp(names->pdata[i], SPOOL_WANTS_SUMMARY_NAME) == 0)
			return true;
	return !names;
}

static bool open_destination(const struct stored_job *destination, GError **error)
{
	if (!destination->store_dir[0])
		return fail(error, "there is no usable config to name the store");
	return store_make_job(destination, error);
}

static bool store_part(const struct delivery *delivery, GError **error)
{
	const struct ended_job *job = delivery->job;
	g_autofree char *waiting_path = g_build_filename(job->ranks_dir, WAITING_PART_NAME, NULL);
	g_autofree char *path = NULL;
	g_autoptr(profile_t) part = NULL;
	/* This comes first, so that `show` can tell a slow job from one that was not profiled. */
	bool has_store = open_destination(&delivery->destination, error);

	if (has_store && is_delivered(delivery))
		return true;
	part = part_of(job, waiting_path, has_store ? error : NULL);
	if (!part)
		return false;
	path = stored_part_path(delivery, profile_has_rank_zero(part));
	if (has_store && profile_file_save(part, PROFILE_AS_PART, path, error))
		return true;
	save_in_spool(job, part, waiting_path);
	return false;
}

static bool deliver_as_user(const void *data, GString *reply, GError **error)
{
	const struct delivery *delivery = data;

	chmod(delivery->job->ranks_dir, 0700); /* the job may have locked itself out */
	if (has_data(delivery->job) && !store_squashes_us(delivery->destination.store_dir)) {
		if (!store_part(delivery, error) ||
		    !queue_add(&delivery->destination, QUEUE_TODO, error))
			return false;
		g_string_assign(reply, "stored");
	}
	files_empty(delivery->job->ranks_dir);
	return true;
}

static bool deliver_locked(const struct delivery *delivery, bool *has_part, GError **error)
{
	const struct ended_job *job = delivery->job;
	g_autoptr(GString) reply = NULL;

	if (access(job->ranks_dir, F_OK) < 0 && errno == ENOENT)
		return true;
	reply = child_call(&job->user, TIMEOUT_S, deliver_as_user, delivery, error);
	*has_part = reply && reply->len > 0;
	if (reply)
		spool_remove_job(job->directory);
	return reply != NULL;
}

bool deliver(const struct ended_job *job, const char *store_dir, bool *has_part, GError **error)
{
	struct delivery delivery = {job, deliver_destination(job, store_dir)};
	/* An epilog and a flush may run at once. Users cannot open the directory, so they cannot
	 * hold this lock. */
	auto_close int lock = open(job->directory, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

	*has_part = false;
	if (lock < 0)
		return errno == ENOENT || fail(error, "cannot open %s: %m", job->directory);
	if (flock(lock, LOCK_EX) < 0)
		fail(error, "cannot lock it: %m");
	else if (deliver_locked(&delivery, has_part, error))
		return true;
	g_prefix_error(error, "the data of job %u waits in %s for `mpi-profile flush`: ", job->id,
		       job->directory);
	return false;
}
