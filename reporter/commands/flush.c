/* `mpi-profile flush`: does what the epilogs could not, as after an outage. It delivers the ended
 * jobs in this node's spool to the store, and merges the jobs that are still queued there. Each
 * user's jobs are handled by a worker process of their own. */
#include <stdio.h>

#include "reporter/commands/command_line.h"
#include "reporter/commands/commands.h"
#include "reporter/commands/settings.h"
#include "reporter/pipeline/job/backlog.h"
#include "reporter/pipeline/job/store_scan.h"
#include "reporter/pipeline/node/deliver.h"
#include "reporter/slurm/client.h"
#include "reporter/util/arrays.h"
#include "reporter/util/child.h"
#include "reporter/util/error.h"
#include "reporter/util/log.h"
#include "reporter/util/workers.h"

enum {
	USER_LIMIT_S = 2 * BACKLOG_BUDGET_S
};

/* The bits of a worker's exit status. */
enum {
	WORKER_HAS_FAILED = 1 << 0,
	WORKER_FOUND_ACCOUNTING_DOWN = 1 << 1,
};

struct flush {
	struct config config;
	const char *cluster; /* NULL if slurmctld does not answer */
	gboolean only_spool;
	gboolean rewrites;
	GArray *ended_jobs;  /* of struct ended_job: those in this node's spool */
	GArray *store_users; /* of uint32_t; NULL if the store is not to be searched */
	struct merge_totals totals;
	bool has_failed;
};

static void note_failure(struct flush *flush, const GError *error)
{
	log_error(error);
	flush->has_failed = true;
}

static bool leaves_summaries(const struct flush *flush)
{
	return flush->only_spool && config_keeps_nodes_from_accounting(&flush->config);
}

/* A node that was cut off, or whose slurmd was dead, has run no epilog. */
static void mark_forgotten_jobs(struct flush *flush)
{
	g_autoptr(GArray) ids = ended_job_list_idle(flush->config.spool_dir);

	for (unsigned i = 0; flush->cluster && i < ids->len; i++) {
		uint32_t id = g_array_index(ids, uint32_t, i);
		g_autofree char *name = g_strdup_printf("%u", id);
		struct job_status status = (leaves_summaries(flush) ? client_queued_job_status
								    : client_job_status)(name);
		struct ended_job job = {.cluster = flush->cluster,
					.node = g_get_host_name(),
					.id = id,
					.leader_id = status.raw_id ? status.raw_id : id};

		if (status.phase != JOB_ACTIVE && status.phase != JOB_IN_EPILOG)
			ended_job_mark(flush->config.spool_dir, &job, NULL);
	}
}

static bool holds(const GArray *uids, uid_t uid)
{
	for (unsigned i = 0; uids && i < uids->len; i++)
		if (g_array_index(uids, uint32_t, i) == uid)
			return true;
	return false;
}

/* Entries that accounting will never know must not keep the user's new jobs waiting. */
static int youngest_first(const void *a, const void *b)
{
	return ORDER(((const struct queue_entry *)a)->age_s,
		     ((const struct queue_entry *)b)->age_s);
}

static void add_queued_jobs(struct flush *flush, const struct stored_job *user, GArray *backlog)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(GArray) entries = store_scan_jobs(user, flush->rewrites, &error);

	if (!entries) {
		note_failure(flush, error);
		return;
	}
	g_array_sort(entries, youngest_first);
	array_for_each(const struct queue_entry, entry, entries) {
		struct backlog_job job = {flush->cluster, entry->job_id, entry->age_s, false};

		g_array_append_val(backlog, job);
	}
}

static void deliver_job(struct flush *flush, const struct ended_job *job, GArray *backlog)
{
	g_autoptr(GError) error = NULL;
	bool has_part;

	if (!deliver(job, flush->config.store_dir, &has_part, &error)) {
		note_failure(flush, error);
	} else if (has_part) {
		printf("Delivered job %u.\n", job->id);
		g_array_prepend_vals(
			backlog, &(struct backlog_job){job->cluster, job->leader_id, 0, true}, 1);
	}
}

static int flush_user(uid_t uid, void *data)
{
	struct flush *flush = data;
	g_autoptr(GArray) backlog = array_new(struct backlog_job);
	struct job_merge merge = {
		.job = {flush->config.store_dir, flush->cluster, uid, 0},
		.field = flush->config.field,
		.leaves_summary = leaves_summaries(flush),
		.totals = &flush->totals,
	};

	flush->has_failed = false;
	if (holds(flush->store_users, uid)) {
		merge.user = user_of(uid);
		add_queued_jobs(flush, &merge.job, backlog);
	}
	array_for_each(const struct ended_job, job, flush->ended_jobs) {
		if (job->user.uid == uid) {
			merge.user = job->user;
			deliver_job(flush, job, backlog);
		}
	}
	flush->has_failed |= !backlog_merge(backlog, merge, flush->rewrites);
	return (flush->has_failed ? WORKER_HAS_FAILED : 0) |
	       (flush->totals.accounting_is_down ? WORKER_FOUND_ACCOUNTING_DOWN : 0);
}

static void note_end_of_user(uid_t uid, int status, void *data)
{
	struct flush *flush = data;

	if (status < 0)
		log_note("the jobs of user %u are left for the next time: the work was cut short",
			 uid);
	flush->has_failed |= status != 0;
	flush->totals.accounting_is_down |= status > 0 && (status & WORKER_FOUND_ACCOUNTING_DOWN);
}

static void flush_users(struct flush *flush)
{
	g_autoptr(GArray) uids = array_new(uint32_t);

	if (flush->store_users)
		g_array_append_vals(uids, flush->store_users->data, flush->store_users->len);
	for (unsigned i = 0; i < flush->ended_jobs->len; i++) {
		uint32_t uid = g_array_index(flush->ended_jobs, struct ended_job, i).user.uid;

		if (!holds(uids, uid))
			g_array_prepend_val(uids, uid);
	}
	workers_run(&(struct workers){flush_user, note_end_of_user, flush,
				      flush->rewrites ? 0 : USER_LIMIT_S},
		    uids);
}

static bool flush_all(struct flush *flush, GError **error)
{
	g_autoptr(GError) failure = NULL;
	g_autoptr(GArray) jobs = NULL;
	g_autoptr(GArray) uids = NULL;

	mark_forgotten_jobs(flush);
	jobs = ended_job_list(flush->config.spool_dir, error);
	if (!jobs || (flush->only_spool && jobs->len == 0))
		return jobs != NULL;
	if (!store_scan_check(flush->config.store_dir, error))
		return false;
	/* This comes before any delivery, since it moves aside the directories that would be in a
	 * delivery's way. */
	if (!flush->only_spool)
		uids = store_scan_users(flush->config.store_dir, flush->cluster, true, &failure);
	if (failure)
		note_failure(flush, failure);
	flush->ended_jobs = jobs;
	flush->store_users = uids;
	flush_users(flush);
	return true;
}

/* Every node's systemd timer comes here, and nearly always finds nothing. So this must not ask
 * Slurm. */
static bool spool_needs_nothing(void)
{
	g_autoptr(GArray) ended = NULL;
	g_autoptr(GArray) idle = NULL;
	struct config config;

	if (!settings_load_offline(&config, NULL))
		return false;
	ended = ended_job_list(config.spool_dir, NULL);
	idle = ended_job_list_idle(config.spool_dir);
	return ended && ended->len == 0 && idle->len == 0;
}

int command_flush(char **arguments, GError **error)
{
	struct flush flush = {0};
	const GOptionEntry options[] = {
		OPTION_FLAG("spool", 0, &flush.only_spool,
			    "See only to the jobs in this node's spool"),
		OPTION_FLAG("rewrite", 0, &flush.rewrites,
			    "Restore the summary of every job in the store"),
		{0},
	};
	const struct command_syntax syntax = {
		.summary =
			"Deliver the ended jobs in this node's spool, and write the profiles and\n"
			"summaries that are missing. Run it as slurmd's user.",
		.example = "flush\nAfter an outage of the store or of slurmdbd, completes what was "
			   "left undone.",
		.options = options,
	};
	g_auto(GStrv) operands = command_line_parse(arguments, &syntax, error);

	if (!operands || (flush.only_spool && flush.rewrites &&
			  !fail(error, "--rewrite is for the store, which --spool leaves out")))
		return STATUS_ERROR;
	if (flush.only_spool && spool_needs_nothing())
		return STATUS_SUCCESS;
	if (!settings_load(&flush.config, &flush.cluster, error))
		return STATUS_ERROR;
	setlinebuf(stdout);
	child_lower_priority();
	return flush_all(&flush, error) && !flush.has_failed ? STATUS_SUCCESS : STATUS_ERROR;
}
