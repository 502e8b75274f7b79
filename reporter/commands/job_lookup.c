#include "reporter/commands/job_lookup.h"

#include <math.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "reporter/codec/summary_reader.h"
#include "reporter/commands/settings.h"
#include "reporter/pipeline/job/merge_parts.h"
#include "reporter/slurm/accounting.h"
#include "reporter/slurm/client.h"
#include "reporter/slurm/installation.h"
#include "reporter/store/listing.h"
#include "reporter/store/profile_file.h"
#include "reporter/util/error.h"
#include "reporter/util/format.h"
#include "reporter/util/user.h"

enum {
	TIMEOUT_S = 15,		  /* for the profile, from the job's end */
	FIRST_SIGN_TIMEOUT_S = 2, /* for any sign that the job was profiled */
	POLL_US = 200000,
	POLLS_PER_QUERY = 5,	      /* spares slurmctld */
	FIRST_FEDERATED_ID = 1 << 26, /* the bits from here on number the cluster */
};

struct search {
	const char *name;
	struct config config;
	struct job_status status;
	struct stored_job job;
	struct job_listing *listing; /* NULL while the job has no directory */
};

bool job_name_parse(const char *text, struct job_name *name)
{
	g_autoptr(GRegex) form = g_regex_new(
		"^\\s*(\\d{1,10}(?:[_+]\\d+)?|s[0-9a-f][0-9a-tv-z]{12})(?:\\.(?:0*(\\d+)(?:\\+"
		"\\d+)?|(batch|extern|interactive)))?\\s*$",
		G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	g_auto(GStrv) fields = NULL;
	g_autofree char *job = NULL;
	g_autofree char *step = NULL;

	if (!g_regex_match(form, text, 0, &match))
		return false;
	fields = g_match_info_fetch_all(match);
	job = g_ascii_strup(fields[1], -1);
	job[0] = g_ascii_tolower(job[0]);
	step = fields[2] ? g_ascii_strdown(fields[3] ? fields[3] : fields[2], -1) : NULL;
	*name = (struct job_name){g_intern_string(job), g_intern_string(step)};
	return g_ascii_strtoull(job, NULL, 10) < UINT32_MAX;
}

static bool is_worth_waiting(const struct search *search)
{
	int64_t age_s = time(NULL) - search->status.end_unix_s;

	if (search->status.phase == JOB_IN_EPILOG)
		return true;
	if (search->status.phase != JOB_ENDED)
		return false;
	if (!search->listing)
		return age_s < FIRST_SIGN_TIMEOUT_S;
	return !job_listing_latest(search->listing) && age_s < TIMEOUT_S;
}

static bool list_job(struct search *search, GError **error)
{
	g_autoptr(GError) failure = NULL;

	g_clear_pointer(&search->listing, job_listing_free);
	search->listing = job_listing_read(&search->job, &failure);
	if (!failure || error_is(failure, REPORTER_ERROR_NO_PROFILE))
		return true;
	g_propagate_error(error, g_steal_pointer(&failure));
	return false;
}

static bool await_job(struct search *search, GError **error)
{
	int64_t deadline_us = g_get_monotonic_time() + (int64_t)TIMEOUT_S * G_USEC_PER_SEC;

	for (int polls = 1;; polls++) {
		if (!list_job(search, error))
			return false;
		if (!is_worth_waiting(search) || g_get_monotonic_time() > deadline_us)
			return true;
		g_usleep(POLL_US);
		if (search->status.phase == JOB_IN_EPILOG && polls % POLLS_PER_QUERY == 0)
			search->status = client_job_status(search->name);
	}
}

/* The field that the config names is tried first. */
static bool find_summary(const struct search *search, struct summary *summary)
{
	bool admin_is_first = search->config.field == CONFIG_FIELD_ADMIN_COMMENT;

	for (int attempt = 0; attempt < 2; attempt++) {
		g_autofree char *comment = client_job_comment(
			search->status.raw_id,
			attempt == admin_is_first ? "SystemComment" : "AdminComment");

		if (comment && summary_parse(comment, summary) == COMMENT_OURS)
			return true;
	}
	return false;
}

static char *describe_summary(const struct summary *summary)
{
	GString *text =
		g_string_new("it is no longer in the store. Its summary in accounting says: ");
	g_autofree char *time = format_seconds(summary->seconds);
	g_autofree char *share = format_percent(summary->mpi_share);

	g_string_append(text, summary->state);
	if (summary->program && !isnan(summary->ranks) && !isnan(summary->seconds))
		g_string_append_printf(text, ", %s on %.0f ranks for %s, %s in MPI",
				       summary->program, summary->ranks, time, share);
	if (!isnan(summary->loss.parallel))
		g_string_append_printf(text, ", parallel efficiency %.3f", summary->loss.parallel);
	return g_string_free(text, false);
}

static const char *reason_for_absence(const struct search *search)
{
	if (search->status.phase == JOB_WAITING)
		return "it has not started yet";
	if (search->status.phase == JOB_ACTIVE)
		return "it is still running, and a profile is written when a job ends";
	if (search->status.phase == JOB_IN_EPILOG)
		return "it is still completing; try again shortly";
	if (search->listing)
		return "it was profiled, but its data has not reached the store; an administrator "
		       "can run `mpi-profile flush` on its nodes";
	if (search->status.has_lost_node)
		return "its node failed, and no data has come from there";
	if (search->config.default_on)
		return "it ran no MPI program, or was not profiled";
	return "it was not profiled. Submit it with --mpi-profile; if you did, its standard error "
	       "or slurmd's log has the cause";
}

static void explain_absence(const struct search *search, GError **error)
{
	struct summary summary;
	g_autofree char *description =
		search->status.phase == JOB_ENDED && find_summary(search, &summary)
			? describe_summary(&summary)
			: NULL;

	no_profile(error, "no profile of job %s: %s", search->name,
		   description ? description : reason_for_absence(search));
}

/* Returns the last attempt, unless a SLUID names another. Returns NULL if the named one has left no
 * part. */
static const struct attempt *choose_attempt(const struct search *search, const GPtrArray *attempts)
{
	const struct job_status *status = &search->status;

	if (!client_is_sluid(search->name))
		return attempts->pdata[attempts->len - 1];
	for (unsigned i = attempts->len; i-- > 0;) {
		const struct attempt *attempt = attempts->pdata[i];
		int64_t start_unix_s = g_array_index(attempt->parts, struct part, 0).start_unix_s;

		if (start_unix_s >= status->start_unix_s - ATTEMPTS_USUAL_SKEW_S &&
		    start_unix_s <= status->end_unix_s + ATTEMPTS_USUAL_SKEW_S)
			return attempt;
	}
	return NULL;
}

static struct profile *load_job(const struct search *search, GError **error)
{
	const struct job_listing *listing = search->listing;
	g_autoptr(GPtrArray) attempts =
		listing && listing->parts->len > 0 ? attempts_of(listing->parts, NULL) : NULL;
	const struct attempt *attempt = attempts ? choose_attempt(search, attempts) : NULL;
	g_autofree char *name = NULL;

	if (!attempt) {
		explain_absence(search, error);
		return NULL;
	}
	name = attempt == attempts->pdata[attempts->len - 1] ? g_strdup(job_listing_latest(listing))
							     : attempt_profile_name(attempt);
	if (name) {
		g_autofree char *path = store_path(&search->job, name);
		bool is_all = strcmp(name, g_array_index(attempt->parts, struct part, 0).name) == 0;
		struct profile *profile =
			profile_file_load(path, search->job.uid, is_all ? error : NULL);

		if (profile || is_all)
			return profile;
	}
	/* The process that should have merged the job is slow or dead. */
	return merge_attempt(&search->job, attempt, UNREADABLE_PART_IS_LEFT_OUT, error);
}

/* The process that merges the job adds its allocation to the profile, but may not have done so yet,
 * and an older version did not. A job that was requeued may have run again since. */
static void add_allocation(const struct search *search, struct profile *profile)
{
	const struct job_status *status = &search->status;
	const struct run *first = profile->runs->len ? profile->runs->pdata[0] : NULL;
	g_autoptr(GArray) records = NULL;

	if (profile->allocation.cpus || !first || status->phase == JOB_UNKNOWN ||
	    status->phase == JOB_WAITING ||
	    first->start_unix_s < status->start_unix_s - ATTEMPTS_USUAL_SKEW_S)
		return;
	if (status->phase != JOB_ACTIVE)
		records = accounting_read_attempt(&search->job, status->end_unix_s, true, NULL);
	if (!records || records->len == 0) {
		g_clear_pointer(&records, g_array_unref);
		records = client_job_records(search->job.id);
	}
	allocation_apply(profile, records);
	if (status->phase == JOB_ACTIVE)
		profile->ending = (struct ending){0};
}

/* In a federation, the job may have run on another cluster that shares the store. */
static void follow_federated_job(struct stored_job *job)
{
	struct stored_job elsewhere = {.store_dir = job->store_dir, .id = job->id};

	if (job->id >= FIRST_FEDERATED_ID && store_find_job(&elsewhere) &&
	    elsewhere.uid == job->uid)
		job->cluster = elsewhere.cluster;
}

static bool find_in_store(struct search *search, GError **error)
{
	g_autoptr(GError) failure = NULL;

	if (!store_check(search->job.store_dir, &failure))
		return no_profile(error,
				  "no profile of job %s: %s. Until then, data waits in each "
				  "node's spool",
				  search->name, failure->message);
	if (search->status.phase != JOB_UNKNOWN && search->job.cluster) {
		follow_federated_job(&search->job);
		return true;
	}
	/* Only Slurm can tell the raw id of an array's task. */
	if (search->status.phase == JOB_UNKNOWN && !strchr(search->name, '_'))
		search->job.id = (uint32_t)g_ascii_strtoull(search->name, NULL, 10);
	return store_find_job(&search->job) ||
	       no_profile(error,
			  "no profile of job %s: %s, and the store holds none that you may read",
			  search->name,
			  search->job.cluster
				  ? "Slurm knows no such job"
				  : installation_why_no_answer("Slurm does not answer"));
}

static bool identify_job(struct search *search, GError **error)
{
	search->job.store_dir = search->config.store_dir;
	if (!settings_load(&search->config, &search->job.cluster, error))
		return false;
	search->status = client_job_status(search->name);
	search->job.id = search->status.raw_id;
	search->job.uid = search->status.uid;
	return true;
}

static struct live *open_live(const struct search *search, GError **error)
{
	if (geteuid() != 0 && geteuid() != search->job.uid) {
		fail(error,
		     "job %s is another user's; while it runs, only its owner and root may look "
		     "into it",
		     search->name);
		return NULL;
	}
	return user_drop_root(search->job.uid, error)
		       ? live_open(&search->config, search->job.cluster, search->job.id, error)
		       : NULL;
}

static struct profile *read_live(const struct search *search, GError **error)
{
	g_autoptr(live_t) live = open_live(search, error);

	return live ? live_read(live, true, error) : NULL;
}

static bool is_running(const struct search *search)
{
	return search->status.phase == JOB_ACTIVE && search->job.cluster;
}

struct profile *job_lookup_profile(const struct job_name *name, GError **error)
{
	struct search search = {.name = name->job};
	struct profile *profile = NULL;

	if (!identify_job(&search, error))
		return NULL;
	if (is_running(&search)) {
		g_autoptr(GError) failure = NULL;

		/* If it has ended meanwhile, the nodes may have had nothing more to show. */
		profile = read_live(&search, &failure);
		search.status = client_job_status(search.name);
		if (search.status.phase == JOB_ACTIVE || search.status.phase == JOB_UNKNOWN) {
			if (failure)
				g_propagate_error(error, g_steal_pointer(&failure));
			if (profile)
				add_allocation(&search, profile);
			return profile;
		}
		g_clear_pointer(&profile, profile_free);
	}
	if (find_in_store(&search, error) && user_drop_root(search.job.uid, error) &&
	    await_job(&search, error))
		profile = load_job(&search, error);
	if (profile)
		add_allocation(&search, profile);
	g_clear_pointer(&search.listing, job_listing_free);
	return profile;
}

struct live *job_lookup_live(const struct job_name *name, GError **error)
{
	struct search search = {.name = name->job};

	if (!identify_job(&search, error))
		return NULL;
	if (is_running(&search))
		return open_live(&search, error);
	if (!search.job.cluster)
		fail(error, "cannot look into job %s: %s", name->job,
		     installation_why_no_answer("Slurm does not answer"));
	else if (search.status.phase == JOB_UNKNOWN || search.status.phase == JOB_WAITING)
		no_profile(error, "job %s is not running: %s", name->job,
			   search.status.phase == JOB_WAITING ? "it has not started yet"
							      : "Slurm knows no such job");
	else
		no_profile(error, "job %s has ended; for its report, run: mpi-profile show %s",
			   name->job, name->job);
	return NULL;
}

bool job_lookup_is_running(const struct job_name *name)
{
	enum job_phase phase = client_job_status(name->job).phase;

	return phase == JOB_ACTIVE || phase == JOB_UNKNOWN;
}
