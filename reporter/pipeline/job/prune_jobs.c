#include "reporter/pipeline/job/prune_jobs.h"

#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "reporter/store/queue.h"
#include "reporter/util/child.h"
#include "reporter/util/files.h"

enum {
	TIMEOUT_S = 1800
};

struct request {
	const struct stored_job *job;
	int64_t before_unix_s;
	bool removes;
};

/* The directory's own time is that of its compaction, so it counts only if the directory is
 * empty. */
static bool is_expired(const char *directory, int64_t before_unix_s, uint64_t *size_bytes)
{
	g_autoptr(GPtrArray) names = NULL;
	struct stat found;

	if (lstat(directory, &found) < 0 || !S_ISDIR(found.st_mode))
		return false;
	names = files_list(directory, "", NULL);
	for (unsigned i = 0; names && i < names->len; i++) {
		g_autofree char *path = g_build_filename(directory, names->pdata[i], NULL);

		if (lstat(path, &found) < 0 || found.st_mtime >= before_unix_s)
			return false;
		*size_bytes += (uint64_t)found.st_size;
	}
	return found.st_mtime < before_unix_s;
}

static bool prune_as_user(const void *data, GString *reply, GError **error)
{
	const struct request *request = data;
	g_autoptr(GArray) ids = store_list_jobs(request->job, error);
	struct stored_job job = *request->job;

	for (unsigned i = 0; ids && i < ids->len; i++) {
		struct expired_job expired = {.id = g_array_index(ids, uint32_t, i)};
		g_autofree char *directory = NULL;

		job.id = expired.id;
		directory = store_path(&job, NULL);
		if (!is_expired(directory, request->before_unix_s, &expired.size_bytes) ||
		    queue_holds(&job, QUEUE_TODO))
			continue;
		if (request->removes) {
			files_empty(directory);
			expired.is_gone = rmdir(directory) == 0;
			queue_remove(&job, QUEUE_DONE);
		}
		g_string_append_len(reply, (const char *)&expired, sizeof(expired));
	}
	return ids != NULL;
}

GArray *prune_jobs(const struct stored_job *job, int64_t age_s, bool removes, GError **error)
{
	struct request request = {job, time(NULL) - age_s, removes};
	struct user user = user_of(job->uid);

	return child_call_for_array(&user, TIMEOUT_S, prune_as_user, &request,
				    sizeof(struct expired_job), error);
}
