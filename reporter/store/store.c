#include "reporter/store/store.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "reporter/error.h"
#include "reporter/store/files.h"

#define MARKER_NAME ".mpi-profile-store"
#define SUFFIX ".json.gz"

/* Anyone may add a directory, nobody remove another's, and all inherit the group. */
#define STORE_MODE (S_ISGID | S_ISVTX | 0777)

bool store_init(const char *store_dir, gid_t group, GError **error)
{
	g_autofree char *marker = g_build_filename(store_dir, MARKER_NAME, NULL);
	g_autoptr(GPtrArray) names = NULL;
	mode_t mask = umask(022); /* every user must be able to pass through the parents */
	int made = g_mkdir_with_parents(store_dir, 0755);

	umask(mask);
	if (made < 0)
		return fail(error, "cannot create %s: %m", store_dir);
	names = files_list(store_dir, "", error);
	if (!names)
		return false;
	/* A slip in StoreDir must not open /home to everyone. */
	for (unsigned i = 0; i < names->len && access(marker, F_OK) < 0; i++)
		if (strcmp(names->pdata[i], "lost+found") != 0 && *(char *)names->pdata[i] != '.')
			return fail(error,
				    "%s is not empty and is not a store; name a new directory",
				    store_dir);
	if (chown(store_dir, (uid_t)-1, group) < 0 || chmod(store_dir, STORE_MODE) < 0)
		return fail(error, "cannot set the group and mode of %s: %m; run this as its owner",
			    store_dir);
	return g_file_set_contents(marker, "", 0, error);
}

bool store_check(const char *store_dir, GError **error)
{
	g_autofree char *marker = g_build_filename(store_dir, MARKER_NAME, NULL);

	if (access(marker, F_OK) == 0)
		return true;
	if (errno != ENOENT)
		return fail(error, "cannot reach the store %s: %m", store_dir);
	return fail(error, "the store %s is not mounted, or `mpi-profile init` has not been run",
		    store_dir);
}

static char *escaped(const char *name)
{
	return g_uri_escape_string(name, NULL, false);
}

static char *user_path(const struct stored_job *job)
{
	g_autofree char *cluster = escaped(job->cluster);

	return g_strdup_printf("%s/%s.%u", job->store_dir, cluster, job->uid);
}

char *store_path(const struct stored_job *job, const char *name)
{
	g_autofree char *user_dir = user_path(job);

	return g_strdup_printf("%s/%u%s%s", user_dir, job->id, name ? "/" : "", name ? name : "");
}

/* Anyone can make a directory in the store, under any name. */
static bool check_user_dir(const struct stored_job *job, GError **error)
{
	g_autofree char *path = user_path(job);
	struct stat found;

	if (lstat(path, &found) < 0)
		return (errno == ENOENT ? no_profile : fail)(error, "cannot find %s: %m", path);
	if (!S_ISDIR(found.st_mode) || found.st_uid != job->uid)
		return fail(error, "%s does not belong to user %u; an administrator must remove it",
			    path, job->uid);
	return true;
}

static bool parse_number(const char *text, uint64_t max, uint64_t *number)
{
	return text && g_ascii_string_to_unsigned(text, 10, 0, max, number, NULL);
}

/* Whether the store's entry NAME holds JOB. If so, completes JOB. */
static bool try_user_dir(struct stored_job *job, const char *name)
{
	const char *dot = strrchr(name, '.');
	g_autofree char *cluster = dot ? g_uri_unescape_segment(name, dot, NULL) : NULL;
	g_autofree char *path = NULL;
	struct stored_job candidate = *job;
	uint64_t uid;

	if (!cluster || !parse_number(dot + 1, UINT32_MAX, &uid) ||
	    (job->cluster && strcmp(cluster, job->cluster) != 0))
		return false;
	candidate.cluster = g_intern_string(cluster);
	candidate.uid = (uid_t)uid;
	path = store_path(&candidate, NULL);
	if (!check_user_dir(&candidate, NULL) || access(path, F_OK) < 0)
		return false;
	*job = candidate;
	return true;
}

bool store_find_job(struct stored_job *job)
{
	g_autoptr(GPtrArray) names = files_list(job->store_dir, "", NULL);
	g_autofree char *own_suffix = g_strdup_printf(".%u", getuid());

	for (int own = 1; names && own >= 0; own--)
		for (unsigned i = 0; i < names->len; i++)
			if (g_str_has_suffix(names->pdata[i], own_suffix) == own &&
			    try_user_dir(job, names->pdata[i]))
				return true;
	return false;
}

static bool make_directory(const char *path, GError **error)
{
	return mkdir(path, 0750) == 0 || errno == EEXIST ||
	       fail(error, "cannot create %s: %m", path);
}

bool store_make_job(const struct stored_job *job, GError **error)
{
	g_autofree char *user_dir = user_path(job);
	g_autofree char *job_dir = store_path(job, NULL);

	return store_check(job->store_dir, error) && make_directory(user_dir, error) &&
	       check_user_dir(job, error) && make_directory(job_dir, error);
}

char *store_part_name(const struct part *part, uint32_t component_id, const char *node)
{
	g_autofree char *node_name = escaped(node);

	return g_strdup_printf("part.%" PRId64 ".%" PRId64 ".%s.%u.%s" SUFFIX, part->start_unix_s,
			       part->end_unix_s, part->is_lead ? "lead" : "rest", component_id,
			       node_name);
}

char *store_profile_name(const struct attempt *attempt)
{
	return g_strdup_printf("profile.%" PRId64 ".%u" SUFFIX,
			       g_array_index(attempt->parts, struct part, 0).start_unix_s,
			       attempt->parts->len);
}

static void list_file(struct job_listing *listing, const char *name)
{
	g_auto(GStrv) words = g_strsplit(name, ".", 5);
	uint64_t first;
	uint64_t second;

	if (!g_str_has_suffix(name, SUFFIX) || g_strv_length(words) < 5 ||
	    !parse_number(words[1], INT64_MAX / 2, &first) ||
	    !parse_number(words[2], INT64_MAX / 2, &second))
		return;
	if (strcmp(words[0], "part") == 0) {
		struct part part = {(int64_t)first, (int64_t)second, strcmp(words[3], "lead") == 0,
				    g_intern_string(name)};

		g_array_append_val(listing->parts, part);
	} else if (strcmp(words[0], "profile") == 0) {
		struct stored_profile profile = {(int64_t)first, (unsigned)second,
						 g_intern_string(name)};

		g_array_append_val(listing->profiles, profile);
	}
}

struct job_listing *store_list_job(const struct stored_job *job, GError **error)
{
	g_autofree char *path = store_path(job, NULL);
	g_autoptr(GPtrArray) names = NULL;
	struct job_listing *listing;

	if (!check_user_dir(job, error))
		return NULL;
	if (access(path, F_OK) < 0) {
		if (errno == EACCES)
			fail(error,
			     "job %u is another user's; only its owner and the store's group "
			     "may see its profile",
			     job->id);
		else
			(errno == ENOENT ? no_profile : fail)(error, "cannot find %s: %m", path);
		return NULL;
	}
	names = files_list(path, "p", error);
	if (!names)
		return NULL;
	listing = g_new(struct job_listing, 1);
	listing->parts = g_array_new(false, false, sizeof(struct part));
	listing->profiles = g_array_new(false, false, sizeof(struct stored_profile));
	for (unsigned i = 0; i < names->len; i++)
		list_file(listing, names->pdata[i]);
	return listing;
}

void job_listing_free(struct job_listing *listing)
{
	g_array_unref(listing->parts);
	g_array_unref(listing->profiles);
	g_free(listing);
}

static char *lock_path(const struct stored_job *job, int64_t time_unix_s)
{
	g_autofree char *name = g_strdup_printf("lock.%" PRId64, time_unix_s / 10);

	return store_path(job, name);
}

bool store_lock(const struct stored_job *job, int64_t time_unix_s)
{
	g_autofree char *path = lock_path(job, time_unix_s);

	/* If the store is too full even for this, two finishers are better than none. */
	return mkdir(path, 0750) == 0 || errno != EEXIST;
}

void store_unlock(const struct stored_job *job, int64_t time_unix_s)
{
	g_autofree char *path = lock_path(job, time_unix_s);

	rmdir(path);
}
