#include "spank-plugin/spool.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/name_list.h"
#include "common/rank_file.h"

enum {
	MAX_OTHER_NAMES = 16 /* that spool_may_have_ranks() reads before it gives up */
};

/* Creates PATH if it is missing, and fails unless it is ours and safe from other users. */
static int make_own_directory(const char *path, mode_t mode, struct error_text *error)
{
	bool is_new = mkdir(path, mode) == 0;

	if (!is_new && errno != EEXIST)
		return error_printf(error, "cannot create %s: %m", path);
	if (spool_check_directory(path, geteuid(), error) < 0)
		return -1;
	if (is_new && chmod(path, mode) < 0) /* mkdir() has applied slurmd's umask */
		return error_printf(error, "cannot set the mode of %s: %m", path);
	return 0;
}

static int make_user_directory(const char *path, uid_t uid, gid_t gid, struct error_text *error)
{
	struct stat found;

	if ((mkdir(path, 0700) < 0 && errno != EEXIST) || lstat(path, &found) < 0)
		return error_printf(error, "cannot create %s: %m", path);
	if (found.st_uid == uid)
		return 0;
	/* It is still ours if this step, or one that starts at the same time, has just made it. */
	if (found.st_uid != geteuid())
		return error_printf(error, "%s is left over from another user's job", path);
	if (lchown(path, uid, gid) < 0)
		return error_printf(error, "cannot give %s to the job's user: %m", path);
	return 0;
}

int spool_prepare(char ranks_dir[PATH_MAX], const char *spool_dir, uint32_t job_id, uid_t uid,
		  gid_t gid, struct error_text *error)
{
	int length = snprintf(ranks_dir, PATH_MAX, "%s/" SPOOL_JOB_FORMAT, spool_dir, job_id);

	if (make_own_directory(spool_dir, 0755, error) < 0 ||
	    make_own_directory(ranks_dir, 0711, error) < 0)
		return -1;
	snprintf(ranks_dir + length, PATH_MAX - length, "/" SPOOL_RANKS_NAME);
	return make_user_directory(ranks_dir, uid, gid, error);
}

/* Writes to PATH the path of NAME in the job's directory, which is the parent of RANKS_DIR. */
static void path_in_job_dir(char path[PATH_MAX], const char *ranks_dir, const char *name)
{
	snprintf(path, PATH_MAX, "%.*s/%s", (int)(strrchr(ranks_dir, '/') - ranks_dir), ranks_dir,
		 name);
}

int spool_lock_job(const char *ranks_dir)
{
	char job_dir[PATH_MAX];
	int fd;

	path_in_job_dir(job_dir, ranks_dir, "");
	fd = open(job_dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (fd >= 0)
		flock(fd, LOCK_SH | LOCK_NB);
	return fd;
}

static void write_file_once(const char *ranks_dir, const char *name, const void *bytes,
			    size_t size_bytes)
{
	char path[PATH_MAX];
	int fd;

	path_in_job_dir(path, ranks_dir, name);
	fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (fd < 0)
		return;
	if (write(fd, bytes, size_bytes) != (ssize_t)size_bytes)
		unlink(path);
	close(fd);
}

void spool_save_groups(const char *ranks_dir, const gid_t groups[], size_t count)
{
	write_file_once(ranks_dir, SPOOL_GROUPS_NAME, groups, count * sizeof(*groups));
}

void spool_save_leader(const char *ranks_dir, uint32_t leader_id)
{
	write_file_once(ranks_dir, SPOOL_LEADER_NAME, &leader_id, sizeof(leader_id));
}

void spool_add_event(const char *ranks_dir, const struct spool_event *event)
{
	char path[PATH_MAX];
	struct rlimit limit;
	struct stat file;
	int fd;

	path_in_job_dir(path, ranks_dir, SPOOL_STEPS_NAME);
	fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
	if (fd < 0)
		return;
	/* slurmstepd may have taken on the job's limit on file sizes, beyond which a write would
	 * kill it. open() has applied its umask. */
	if (fstat(fd, &file) == 0 && file.st_size < SPOOL_STEPS_MAX_BYTES &&
	    getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur / 2 >= SPOOL_STEPS_MAX_BYTES &&
	    fchmod(fd, 0644) == 0)
		(void)!write(fd, event, sizeof(*event));
	close(fd);
}

uint32_t spool_read_leader(const char *job_dir, uint32_t job_id)
{
	char path[PATH_MAX + 64];
	uint32_t leader_id;
	int fd;

	snprintf(path, sizeof(path), "%s/" SPOOL_LEADER_NAME, job_dir);
	fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0)
		return job_id;
	if (read(fd, &leader_id, sizeof(leader_id)) != sizeof(leader_id))
		leader_id = job_id;
	close(fd);
	return leader_id;
}

bool spool_may_have_ranks(const char *ranks_dir)
{
	DIR *entries = opendir(ranks_dir);
	const struct dirent *entry = NULL;

	if (!entries)
		return true;
	for (int i = 0; i <= MAX_OTHER_NAMES && (entry = readdir(entries)); i++)
		if (name_list_has(RANK_FILE_PREFIX "*," RANK_STARTING_PREFIX "*", entry->d_name))
			break;
	closedir(entries);
	return entry != NULL;
}

bool spool_remove_if_unused(const char *job_dir)
{
	struct error_text ignored;
	char path[PATH_MAX + 64];

	/* If the spool is sticky and open to all, a user could have made JOB_DIR, with a symbolic
	 * link in the place of its directory of rank files. */
	if (spool_check_directory(job_dir, geteuid(), &ignored) < 0)
		return false;
	snprintf(path, sizeof(path), "%s/" SPOOL_RANKS_NAME "/" SPOOL_WATCHER_NAME, job_dir);
	unlink(path);
	return spool_remove_job(job_dir);
}

/* Creates an empty directory NAME as a marker. Returns false only if it was there already. */
static bool leave_marker(const char *ranks_dir, const char *name)
{
	char marker[PATH_MAX + 32];

	snprintf(marker, sizeof(marker), "%s/%s", ranks_dir, name);
	return mkdir(marker, 0700) == 0 || errno != EEXIST;
}

void spool_ask_for_summary(const char *ranks_dir)
{
	leave_marker(ranks_dir, SPOOL_WANTS_SUMMARY_NAME);
}

void spool_ask_for_report(const char *ranks_dir)
{
	char output[PATH_MAX] = "";
	char path[PATH_MAX + 32];

	snprintf(path, sizeof(path), "%s/" SPOOL_REPORT_NAME, ranks_dir);
	if (readlink("/proc/self/fd/1", output, sizeof(output) - 1) < 0 ||
	    symlink(output, path) < 0)
		dprintf(STDERR_FILENO,
			"mpi-profile: the report cannot be added to this output: %m\n");
}

void spool_mark_excluded(const char *ranks_dir)
{
	leave_marker(ranks_dir, RANK_EXCLUDED_NAME);
}

bool spool_claim_notice(const char *ranks_dir)
{
	return leave_marker(ranks_dir, "user-was-told");
}
