/* Checks the two places that hold data: this host's spool, and the shared store. */
#include <errno.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <time.h>
#include <unistd.h>

#include "common/rank_file.h"
#include "common/spool.h"
#include "reporter/commands/check/checks.h"
#include "reporter/pipeline/job/store_scan.h"
#include "reporter/pipeline/node/ended_job.h"
#include "reporter/util/child.h"
#include "reporter/util/error.h"

enum {
	MAX_DELIVERY_S = 60,
	PROBE_BYTES = 16384,
};

static void check_spool_room(struct checks *checks, const char *path, const struct statfs *system)
{
	const char *spool = checks->config.spool_dir;
	uint64_t free_bytes = (uint64_t)system->f_bavail * (uint64_t)system->f_bsize;
	uint64_t ranks =
		MIN(free_bytes / RANK_FILE_BYTES, system->f_files ? system->f_ffree : UINT64_MAX);

	if (access(path, W_OK) < 0 && errno == EROFS)
		check_fail(checks, "spool", "%s is read-only; mount a tmpfs there", path);
	else if (ranks < g_get_num_processors())
		check_fail(
			checks, "spool",
			"%s has no room for a rank on each CPU; empty or enlarge its file system",
			spool);
	else if (checks->cluster.has_private_tmp && name_list_has("/tmp/*,/dev/shm/*", spool))
		check_fail(checks, "spool",
			   "%s is hidden by the jobs' private /tmp and /dev/shm; move it to /run",
			   spool);
	else if (system->f_type != TMPFS_MAGIC)
		check_warn(checks, "spool",
			   "%s is not on a tmpfs, which slows ranks down; mount one there", spool);
	else
		check_pass(checks, "spool", "%s is on a tmpfs, and has room", spool);
}

static void check_backlog(struct checks *checks)
{
	g_autoptr(GArray) jobs = ended_job_list(checks->config.spool_dir, NULL);

	for (unsigned i = 0; jobs && i < jobs->len; i++) {
		if (g_array_index(jobs, struct ended_job, i).part.end_unix_s <
		    time(NULL) - MAX_DELIVERY_S) {
			check_warn(checks, "spool",
				   "the data of ended jobs waits there; run `mpi-profile flush "
				   "--spool`, and enable mpi-profile-flush.timer");
			return;
		}
	}
}

void check_spool(struct checks *checks)
{
	const char *spool = checks->config.spool_dir;
	bool exists = access(spool, F_OK) == 0;
	/* The plugin makes it, but not its parent. */
	g_autofree char *path = exists ? g_strdup(spool) : g_path_get_dirname(spool);
	struct statfs system;
	struct error_text fault;

	if (statfs(path, &system) < 0)
		check_fail(checks, "spool", "cannot use %s: %m; create it, or correct SpoolDir",
			   path);
	else if (exists && spool_check_directory(spool, checks->cluster.slurmd_uid, &fault) < 0)
		check_fail(checks, "spool", "%s; give it to slurmd's user, with mode 755",
			   fault.text);
	else
		check_spool_room(checks, path, &system);
	check_backlog(checks);
}

static bool probe_as_user(const void *store_dir, GString *reply, GError **error)
{
	g_autofree char *path = g_build_filename(store_dir, ".check-XXXXXX", NULL);
	static const char zeros[PROBE_BYTES];
	struct stat store;
	bool has_written;
	int fd;

	if (stat(store_dir, &store) == 0 && (store.st_mode & ALLPERMS) != STORE_MODE)
		return fail(error, "%s has mode %o, not %o; run `mpi-profile init`",
			    (const char *)store_dir, store.st_mode & ALLPERMS, STORE_MODE);
	fd = mkstemp(path);
	errno = fd < 0 ? errno : ENOSPC; /* a short write sets none */
	has_written = fd >= 0 && write(fd, zeros, sizeof(zeros)) == sizeof(zeros) && fsync(fd) == 0;
	if (!has_written)
		fail(error,
		     "user %u cannot write to %s: %m; it must have room, and be writable for all",
		     getuid(), (const char *)store_dir);
	if (fd >= 0) {
		close(fd);
		unlink(path);
	}
	return has_written;
}

void check_store(struct checks *checks)
{
	const char *store = checks->config.store_dir;
	struct user user = user_unprivileged();
	g_autoptr(GError) error = NULL;

	if (!store[0])
		return; /* check_settings() has reported that */
	if (store_scan_check(store, &error) &&
	    child_run(&user, CHECK_TIMEOUT_S, probe_as_user, store, &error))
		check_pass(checks, "store", "users can write to %s", store);
	else
		check_fail(checks, "store", "%s", error->message);
}
