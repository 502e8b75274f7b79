#include "reporter/store/store.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "reporter/util/error.h"
#include "reporter/util/files.h"

#define MARKER_NAME ".mpi-profile-store"

static bool is_ready(const char *store_dir, gid_t group)
{
	struct stat store;

	return store_check(store_dir, NULL) && stat(store_dir, &store) == 0 &&
	       (store.st_mode & ALLPERMS) == STORE_MODE &&
	       (group == (gid_t)-1 || store.st_gid == group);
}

static bool fail_to_init(const char *action, const char *store_dir, GError **error)
{
	bool is_squashed = geteuid() == 0 && (errno == EACCES || errno == EPERM);

	return fail(error, "cannot %s %s: %m; %s", action, store_dir,
		    is_squashed
			    ? "if the file server squashes root, create the store there, as the "
			      "installation guide shows"
			    : "run this as its owner");
}

bool store_init(const char *store_dir, gid_t group, GError **error)
{
	g_autofree char *marker = g_build_filename(store_dir, MARKER_NAME, NULL);
	g_autoptr(GPtrArray) names = NULL;
	mode_t mask = umask(022); /* every user must be able to pass through the parents */
	int made = files_look_up(store_dir, NULL) ? 0 : g_mkdir_with_parents(store_dir, 0755);

	umask(mask);
	if (made < 0)
		return fail_to_init("create", store_dir, error);
	if (is_ready(store_dir, group))
		return true;
	names = files_list(store_dir, "", error);
	if (!names)
		return false;
	/* A typing mistake in StoreDir must not open /home to everyone. */
	for (unsigned i = 0; i < names->len && access(marker, F_OK) < 0; i++)
		if (strcmp(names->pdata[i], "lost+found") != 0 && *(char *)names->pdata[i] != '.')
			return fail(error,
				    "%s is not empty and is not a store; name a new directory",
				    store_dir);
	if (chown(store_dir, (uid_t)-1, group) < 0 || chmod(store_dir, STORE_MODE) < 0)
		return fail_to_init("set the group and mode of", store_dir, error);
	return g_file_set_contents(marker, "", 0, error);
}

bool store_check(const char *store_dir, GError **error)
{
	g_autofree char *marker = g_build_filename(store_dir, MARKER_NAME, NULL);

	if (files_look_up(marker, NULL))
		return true;
	if (errno != ENOENT)
		return fail(error, "cannot reach the store %s: %m", store_dir);
	return fail(error, "the store %s is not mounted, or `mpi-profile init` has not been run",
		    store_dir);
}

/* The probe is a directory. With fs.protected_regular, Linux 6.1 creates a file for a squashed
 * root, and then refuses to open it, since it is another user's. */
bool store_squashes_us(const char *store_dir)
{
	g_autofree char *path = g_build_filename(store_dir, ".probe-XXXXXX", NULL);
	struct stat made;
	bool is_squashed;

	if (geteuid() != 0 || !store_check(store_dir, NULL) || !g_mkdtemp(path))
		return false;
	is_squashed = lstat(path, &made) == 0 && made.st_uid != 0;
	rmdir(path);
	return is_squashed;
}

char *store_user_path(const struct stored_job *job)
{
	g_autofree char *cluster = g_uri_escape_string(job->cluster, NULL, false);

	return g_strdup_printf("%s/%s.%u", job->store_dir, cluster, job->uid);
}

char *store_path(const struct stored_job *job, const char *name)
{
	g_autofree char *user_dir = store_user_path(job);

	return g_strdup_printf("%s/%u%s%s", user_dir, job->id, name ? "/" : "", name ? name : "");
}

bool store_check_user(const struct stored_job *job, GError **error)
{
	g_autofree char *path = store_user_path(job);
	struct stat found;

	if (!files_look_up(path, &found))
		return (errno == ENOENT ? no_profile : fail)(error, "cannot find %s: %m", path);
	if (!S_ISDIR(found.st_mode) || found.st_uid != job->uid)
		return fail(error,
			    "%s does not belong to user %u; `mpi-profile flush` or an "
			    "administrator must move it",
			    path, job->uid);
	return true;
}

bool store_parse_id(const char *text, uint32_t *id)
{
	guint64 number = 0;
	/* UINT32_MAX stands for "no change" in the calls that set a uid. */
	bool is_number = g_ascii_string_to_unsigned(text, 10, 0, UINT32_MAX - 1, &number, NULL);

	*id = (uint32_t)number;
	return is_number && (text[0] != '0' || !text[1]);
}

/* Returns whether the user's directory NAME holds JOB. If so, fills in JOB's cluster and uid. */
static bool try_user_dir(struct stored_job *job, const char *name)
{
	const char *dot = strrchr(name, '.');
	g_autofree char *cluster = dot ? g_uri_unescape_segment(name, dot, NULL) : NULL;
	g_autofree char *path = NULL;
	struct stored_job candidate = *job;
	uint32_t uid;

	if (!cluster || !store_parse_id(dot + 1, &uid) ||
	    (job->cluster && strcmp(cluster, job->cluster) != 0))
		return false;
	candidate.cluster = g_intern_string(cluster);
	candidate.uid = uid;
	path = store_path(&candidate, NULL);
	if (!store_check_user(&candidate, NULL) || !files_look_up(path, NULL))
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
	g_autofree char *user_dir = store_user_path(job);
	g_autofree char *job_dir = store_path(job, NULL);

	return store_check(job->store_dir, error) && make_directory(user_dir, error) &&
	       store_check_user(job, error) && make_directory(job_dir, error);
}

GArray *store_list_ids(const char *directory, const char *prefix, GError **error)
{
	g_autoptr(GPtrArray) names = files_list(directory, prefix, error);
	GArray *ids = names ? array_new(uint32_t) : NULL;

	for (unsigned i = 0; names && i < names->len; i++) {
		uint32_t id;

		if (store_parse_id((char *)names->pdata[i] + strlen(prefix), &id))
			g_array_append_val(ids, id);
	}
	return ids;
}

GArray *store_list_users(const struct stored_job *job, GError **error)
{
	g_autofree char *cluster = g_uri_escape_string(job->cluster, NULL, false);
	g_autofree char *prefix = g_strconcat(cluster, ".", NULL);
	g_autoptr(GArray) uids = store_list_ids(job->store_dir, prefix, error);
	GArray *entries = uids ? array_new(struct user_entry) : NULL;

	for (unsigned i = 0; uids && i < uids->len; i++) {
		uint32_t uid = g_array_index(uids, uint32_t, i);
		g_autofree char *path = g_strdup_printf("%s/%s%u", job->store_dir, prefix, uid);
		struct stat found;

		if (lstat(path, &found) == 0)
			g_array_append_vals(entries, &(struct user_entry){uid, found.st_uid}, 1);
	}
	return entries;
}

GArray *store_list_jobs(const struct stored_job *job, GError **error)
{
	g_autofree char *path = store_user_path(job);

	return store_check_user(job, error) ? store_list_ids(path, "", error) : NULL;
}
