#include "reporter/commands/latest_job.h"

#include <sys/stat.h>

#include "reporter/commands/settings.h"
#include "reporter/slurm/client.h"
#include "reporter/slurm/installation.h"
#include "reporter/store/listing.h"
#include "reporter/util/arrays.h"
#include "reporter/util/error.h"
#include "reporter/util/files.h"

enum {
	MAX_POLLS = 10,
	POLL_US = 500000
};

struct candidate {
	uint32_t id;
	int64_t changed_unix_s; /* its directory, which is not before its end */
};

/* A job reaches the store while it is completing, which it still is when srun has returned. */
static void await_completing_jobs(void)
{
	for (int polls = 0; polls < MAX_POLLS; polls++) {
		g_auto(GStrv) lines =
			client_ask((const char *[]){"squeue", "--noheader", "--all", "--me",
						    "--states=COMPLETING", "--format=%A", NULL});

		if (!lines[0])
			return;
		g_usleep(POLL_US);
	}
}

static int latest_change_first(const void *a, const void *b)
{
	return ORDER(((const struct candidate *)b)->changed_unix_s,
		     ((const struct candidate *)a)->changed_unix_s);
}

/* A job whose parts are still on their way has only just ended. */
static int64_t end_unix_s(const struct stored_job *job, const struct candidate *candidate)
{
	g_autoptr(job_listing_t) listing = job_listing_read(job, NULL);
	int64_t end = 0;

	if (!listing)
		return 0;
	array_for_each(const struct part, part, listing->parts)
		end = MAX(end, part->end_unix_s);
	return end ? end : candidate->changed_unix_s;
}

/* Ids wrap round, and follow the order of submission, so they only break ties. */
static uint32_t find_latest(struct stored_job job, const GArray *ids)
{
	g_autoptr(GArray) candidates = array_new(struct candidate);
	int64_t latest_unix_s = 0;
	uint32_t latest = 0;

	array_for_each(const uint32_t, id, ids) {
		g_autofree char *path = NULL;
		struct stat directory;

		job.id = *id;
		path = store_path(&job, NULL);
		if (lstat(path, &directory) == 0)
			g_array_append_vals(candidates,
					    &(struct candidate){*id, directory.st_mtime}, 1);
	}
	g_array_sort(candidates, latest_change_first);
	array_for_each(const struct candidate, candidate, candidates) {
		int64_t end;

		if (candidate->changed_unix_s < latest_unix_s - ATTEMPTS_USUAL_SKEW_S)
			break;
		job.id = candidate->id;
		end = end_unix_s(&job, candidate);
		if (end > latest_unix_s || (end == latest_unix_s && job.id > latest)) {
			latest_unix_s = end;
			latest = job.id;
		}
	}
	return latest;
}

char *latest_job(GError **error)
{
	const char *enclosing = g_getenv("SLURM_JOB_ID");
	g_autoptr(GArray) ids = NULL;
	struct config config;
	struct stored_job job = {config.store_dir, .uid = geteuid()};
	uint32_t id;

	if (enclosing && store_parse_id(enclosing, &id))
		return g_strdup(enclosing);
	if (!settings_load(&config, &job.cluster, error) || !store_check(job.store_dir, error))
		return NULL;
	if (!job.cluster) {
		fail(error, "cannot find your latest job: %s",
		     installation_why_no_answer("Slurm does not answer; name the job"));
		return NULL;
	}
	await_completing_jobs();
	ids = store_list_jobs(&job, NULL);
	id = ids ? find_latest(job, ids) : 0;
	if (!id)
		no_profile(error, "no profiled job of yours has ended yet; submit one with "
				  "--mpi-profile, or see `mpi-profile top` for those that run");
	return id ? g_strdup_printf("%u", id) : NULL;
}
