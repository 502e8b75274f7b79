#include "reporter/commands/find.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "reporter/collect/child.h"
#include "reporter/collect/merge.h"
#include "reporter/commands/setup.h"
#include "reporter/error.h"
#include "reporter/slurm/client.h"
#include "reporter/store/profile_file.h"

enum {
	PATIENCE_S = 15,   /* for the profile, from the job's end */
	FIRST_TRACE_S = 2, /* for any sign that the job was profiled */
	POLL_US = 200000,
	POLLS_PER_QUERY = 5, /* spares slurmctld */
	NOBODY = 65534,
};

struct search {
	const char *name;
	struct job_status status;
	struct stored_job job;
	struct job_listing *listing; /* NULL while the job has no directory */
};

static bool act_as_owner(uid_t uid, GError **error)
{
	const struct passwd *entry = getpwuid(uid);

	return geteuid() != 0 ||
	       user_become((struct user){uid, entry ? entry->pw_gid : NOBODY}, error);
}

static struct profile *load_file(const char *path, GError **error)
{
	int fd = open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
	struct stat file;

	if (fd < 0) {
		if (errno == ENOENT)
			no_profile(error, "no profile: '%s' is neither a job id nor a file", path);
		else
			fail(error, "cannot read %s: %m", path);
		return NULL;
	}
	if (fstat(fd, &file) < 0 || S_ISDIR(file.st_mode))
		fail(error, "%s is a directory; name a job id or a profile", path);
	else if (act_as_owner(file.st_uid, error))
		return profile_file_read(fd, path, error);
	close(fd);
	return NULL;
}

/* The profile that was written last, if the profiles account for every part. */
static const struct stored_profile *finished_profile(const struct job_listing *listing)
{
	const struct stored_profile *latest = NULL;
	size_t merged_parts = 0;

	for (unsigned i = 0; i < listing->profiles->len; i++) {
		const struct stored_profile *profile =
			&g_array_index(listing->profiles, struct stored_profile, i);

		merged_parts += profile->part_count;
		if (!latest || profile->start_unix_s > latest->start_unix_s)
			latest = profile;
	}
	return merged_parts >= listing->parts->len ? latest : NULL;
}

static bool is_worth_waiting(const struct search *search)
{
	int64_t age_s = time(NULL) - search->status.end_unix_s;

	if (search->status.phase == JOB_IN_EPILOG)
		return true;
	if (search->status.phase != JOB_ENDED)
		return false;
	if (!search->listing)
		return age_s < FIRST_TRACE_S;
	return !finished_profile(search->listing) && age_s < PATIENCE_S;
}

static bool list_job(struct search *search, GError **error)
{
	g_autoptr(GError) trouble = NULL;

	g_clear_pointer(&search->listing, job_listing_free);
	search->listing = store_list_job(&search->job, &trouble);
	if (!trouble || g_error_matches(trouble, REPORTER_ERROR, REPORTER_ERROR_NO_PROFILE))
		return true;
	g_propagate_error(error, g_steal_pointer(&trouble));
	return false;
}

static bool await_job(struct search *search, GError **error)
{
	int64_t deadline_us = g_get_monotonic_time() + (int64_t)PATIENCE_S * G_USEC_PER_SEC;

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

static void explain_absence(const struct search *search, GError **error)
{
	const char *why =
		"it was not profiled. Submit it with --mpi-profile; if you did, its standard "
		"error or slurmd's log has the cause";

	if (search->status.phase == JOB_WAITING)
		why = "it has not started yet";
	else if (search->status.phase == JOB_ACTIVE)
		why = "it is still running, and a profile is written when a job ends";
	else if (search->status.phase == JOB_IN_EPILOG)
		why = "it is still completing; try again shortly";
	else if (search->listing)
		why = "it was profiled, but its data has not reached the store; an administrator "
		      "can run `mpi-profile flush` on its nodes";
	no_profile(error, "no profile of job %s: %s", search->name, why);
}

static struct profile *load_job(const struct search *search, GError **error)
{
	const struct job_listing *listing = search->listing;
	const struct stored_profile *finished = listing ? finished_profile(listing) : NULL;
	g_autoptr(GPtrArray) attempts = NULL;

	if (finished) {
		g_autofree char *path = store_path(&search->job, finished->name);
		bool has_parts = listing->parts->len > 0;
		struct profile *profile =
			profile_file_load(path, search->job.uid, has_parts ? NULL : error);

		if (profile || !has_parts)
			return profile;
	}
	if (!listing || listing->parts->len == 0) {
		explain_absence(search, error);
		return NULL;
	}
	/* The finisher is slow or dead. */
	attempts = attempts_of(listing->parts, NULL);
	return merge_attempt(&search->job, attempts->pdata[attempts->len - 1]);
}

static bool identify_job(struct search *search, GError **error)
{
	g_autoptr(GError) trouble = NULL;

	search->status = client_job_status(search->name);
	search->job.id = search->status.raw_id;
	search->job.uid = search->status.uid;
	if (!store_check(search->job.store_dir, &trouble))
		return no_profile(error,
				  "no profile of job %s: %s. Until then, data waits in each "
				  "node's spool",
				  search->name, trouble->message);
	if (search->status.phase != JOB_UNKNOWN && search->job.cluster)
		return true;
	/* Only Slurm can tell the raw id of an array's task. */
	if (search->status.phase == JOB_UNKNOWN && !strchr(search->name, '_'))
		search->job.id = (uint32_t)g_ascii_strtoull(search->name, NULL, 10);
	return store_find_job(&search->job) ||
	       no_profile(error,
			  "no profile of job %s: %s, and the store holds none that you may read",
			  search->name,
			  search->job.cluster ? "Slurm knows no such job"
					      : "Slurm does not answer");
}

static struct profile *find_job(const char *name, GError **error)
{
	struct config config;
	struct search search = {.name = name, .job.store_dir = config.store_dir};
	struct profile *profile = NULL;

	if (setup_site(&config, &search.job.cluster, error) && identify_job(&search, error) &&
	    act_as_owner(search.job.uid, error) && await_job(&search, error))
		profile = load_job(&search, error);
	g_clear_pointer(&search.listing, job_listing_free);
	return profile;
}

static bool matches(const char *pattern, const char *name)
{
	return g_regex_match_simple(pattern, name, G_REGEX_RAW, 0);
}

static struct profile *load(const char *name, GError **error)
{
	g_autofree char *id = g_strstrip(g_strdup(name));

	if (matches("^\\d{1,9}([_+]\\d+)?$", id))
		return find_job(id, error);
	if (matches("^\\d+([_+]\\d+)?\\.(\\d+|batch|extern)$", id) && access(name, F_OK) < 0) {
		fail(error, "%s is a step; name its job, whose profile lists each MPI run", id);
		return NULL;
	}
	return load_file(name, error);
}

struct profile *find_profile(const char *name, GError **error)
{
	g_autoptr(profile_t) profile = load(name, error);

	if (profile && profile_state(profile) == PROFILE_NO_MPI) {
		no_profile(error,
			   "no profile of %s%s: the profiler saw no MPI program "
			   "start; " FIND_NO_MPI_HINT,
			   g_ascii_isdigit(name[0]) ? "job " : "", name);
		return NULL;
	}
	return g_steal_pointer(&profile);
}
