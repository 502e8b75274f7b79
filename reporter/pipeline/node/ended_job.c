#include "reporter/pipeline/node/ended_job.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "common/spool.h"
#include "reporter/store/store.h"
#include "reporter/util/error.h"
#include "reporter/util/files.h"

#define PREFIX "ended."

/* In a sticky spool, a user could have made a directory of any name. */
static bool is_our_directory(const char *path, struct stat *found)
{
	return lstat(path, found) == 0 && S_ISDIR(found->st_mode) && found->st_uid == geteuid();
}

void ended_job_read_groups(struct user *user, const char *directory)
{
	g_autofree char *path = g_build_filename(directory, SPOOL_GROUPS_NAME, NULL);
	g_autofree char *bytes = NULL;
	gsize length = 0;

	if (g_file_get_contents(path, &bytes, &length, NULL) && length <= sizeof(user->groups)) {
		memcpy(user->groups, bytes, length);
		user->group_count = (unsigned)(length / sizeof(gid_t));
	}
}

static bool locate(struct ended_job *job, const char *directory)
{
	g_autofree char *ranks_dir = g_build_filename(directory, SPOOL_RANKS_NAME, NULL);
	struct stat found;

	if (!is_our_directory(directory, &found) || lstat(ranks_dir, &found) < 0)
		return false;
	job->directory = g_intern_string(directory);
	job->ranks_dir = g_intern_string(ranks_dir);
	job->user = (struct user){.uid = found.st_uid, .gid = found.st_gid};
	ended_job_read_groups(&job->user, directory);
	return true;
}

bool ended_job_mark(const char *spool_dir, struct ended_job *job, GError **error)
{
	g_autofree char *running = g_strdup_printf("%s/" SPOOL_JOB_FORMAT, spool_dir, job->id);
	g_autofree char *node = g_uri_escape_string(job->node, NULL, false);
	g_autofree char *cluster = g_uri_escape_string(job->cluster, NULL, false);
	g_autofree char *ended = NULL;
	struct stat found;

	if (!is_our_directory(running, &found))
		return no_profile(error, "%s is not a job's spool", running);
	job->part = (struct part){.start_unix_s = found.st_mtime, .end_unix_s = time(NULL)};
	ended = g_strdup_printf("%s/" PREFIX "%u.%u.%" PRId64 ".%" PRId64 ".%s@%s", spool_dir,
				job->id, job->leader_id, job->part.start_unix_s,
				job->part.end_unix_s, node, cluster);
	/* Where several slurmd share a host and its spool, the first to get here takes it all. */
	if (rename(running, ended) < 0)
		return (errno == ENOENT ? no_profile : fail)(error, "cannot rename %s: %m",
							     running);
	if (locate(job, ended))
		return true;
	rmdir(ended);
	return no_profile(error, "%s was never used", running);
}

static const char *unescaped(const char *text)
{
	g_autofree char *plain = g_uri_unescape_string(text, NULL);

	return g_intern_string(plain);
}

static bool parse_name(const char *name, struct ended_job *job)
{
	g_autoptr(GRegex) form = g_regex_new(
		"^ended\\.(\\d+)\\.(\\d+)\\.(\\d+)\\.(\\d+)\\.(.+)@(.+)$", G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	g_auto(GStrv) fields = NULL;

	if (!g_regex_match(form, name, 0, &match))
		return false;
	fields = g_match_info_fetch_all(match);
	job->id = (uint32_t)g_ascii_strtoull(fields[1], NULL, 10);
	job->leader_id = (uint32_t)g_ascii_strtoull(fields[2], NULL, 10);
	job->part.start_unix_s = g_ascii_strtoll(fields[3], NULL, 10);
	job->part.end_unix_s = g_ascii_strtoll(fields[4], NULL, 10);
	job->node = unescaped(fields[5]);
	job->cluster = unescaped(fields[6]);
	return job->node && job->cluster;
}

GArray *ended_job_list(const char *spool_dir, GError **error)
{
	g_autoptr(GArray) jobs = array_new(struct ended_job);
	g_autoptr(GPtrArray) names = NULL;

	if (access(spool_dir, F_OK) < 0 && errno == ENOENT)
		return g_steal_pointer(&jobs); /* no job has been profiled since the node booted */
	names = files_list(spool_dir, PREFIX, error);
	if (!names)
		return NULL;
	for (unsigned i = 0; i < names->len; i++) {
		g_autofree char *path = g_build_filename(spool_dir, names->pdata[i], NULL);
		struct ended_job job = {0};

		if (parse_name(names->pdata[i], &job) && locate(&job, path))
			g_array_append_val(jobs, job);
	}
	return g_steal_pointer(&jobs);
}

/* Each profiled step holds a shared lock on the job's directory. */
static bool is_idle(const char *spool_dir, uint32_t id)
{
	g_autofree char *path = g_strdup_printf("%s/" SPOOL_JOB_FORMAT, spool_dir, id);
	struct stat found;
	auto_close int fd = is_our_directory(path, &found)
				    ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
				    : -1;

	return fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0;
}

GArray *ended_job_list_idle(const char *spool_dir)
{
	g_autoptr(GArray) ids = store_list_ids(spool_dir, SPOOL_JOB_PREFIX, NULL);
	GArray *idle = array_new(uint32_t);

	for (unsigned i = 0; ids && i < ids->len; i++)
		if (is_idle(spool_dir, g_array_index(ids, uint32_t, i)))
			g_array_append_val(idle, g_array_index(ids, uint32_t, i));
	return idle;
}
