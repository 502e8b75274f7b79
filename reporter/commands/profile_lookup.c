#include "reporter/commands/profile_lookup.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "reporter/commands/job_lookup.h"
#include "reporter/commands/run_directory.h"
#include "reporter/pipeline/job/merge_parts.h"
#include "reporter/pipeline/node/collect.h"
#include "reporter/slurm/client.h"
#include "reporter/store/profile_file.h"
#include "reporter/util/error.h"
#include "reporter/util/files.h"
#include "reporter/util/user.h"

/* The exit statuses of a child that loads a profile for root. */
enum {
	CHILD_HAS_PROFILE,
	CHILD_HAS_FAILED,
	CHILD_HAS_NO_PROFILE,
};

static struct profile *load_directory(const char *path, GError **error)
{
	g_autofree char *directory = run_directory_find(path);
	struct profile *profile;
	struct stat found;

	if (!directory || stat(directory, &found) < 0) {
		no_profile(error,
			   "no profile: %s is a directory, and `mpi-profile run` has left nothing "
			   "in it that you may read",
			   path);
		return NULL;
	}
	if (!user_drop_root(found.st_uid, error))
		return NULL;
	profile = collect_directory(directory, error);
	if (profile)
		merge_complete_alone(profile, NULL);
	return profile;
}

static struct profile *load_file(const char *path, GError **error)
{
	int fd = open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
	struct stat file;

	if (fd < 0 || fstat(fd, &file) < 0) {
		if (errno == ENOENT)
			no_profile(error, "no profile: '%s' is neither a job id nor a file", path);
		else
			fail(error, "cannot read %s: %m", path);
		return NULL;
	}
	if (!S_ISDIR(file.st_mode) && user_drop_root(file.st_uid, error))
		return profile_file_read(fd, path, error);
	close(fd);
	return S_ISDIR(file.st_mode) ? load_directory(path, error) : NULL;
}

static struct profile *load_step(const struct job_name *name, GError **error)
{
	g_autoptr(profile_t) profile = job_lookup_profile(name, error);

	if (!profile)
		return NULL;
	profile_keep_step(profile, name->step);
	if (profile->runs->len == 0) {
		no_profile(error,
			   "no profile of step %s.%s: the profiler saw no MPI program in it; "
			   "`mpi-profile show --all %s` lists the job's runs with their steps",
			   name->job, name->step, name->job);
		return NULL;
	}
	return g_steal_pointer(&profile);
}

/* Returns why PROFILE has nothing to show, or NULL if it has something. */
static const char *reason_for_emptiness(const struct profile *profile)
{
	if (profile_state(profile) == PROFILE_EXCLUDED)
		return "the site has its program in ExcludePrograms";
	if (profile_state(profile) == PROFILE_UNSEEN)
		return PROFILE_LOST_PRELOAD_CAUSE;
	if (profile_state(profile) == PROFILE_NO_MPI)
		return "the profiler saw no MPI program start; " NO_MPI_HINT;
	return NULL;
}

struct profile *profile_lookup(const char *text, GError **error)
{
	struct job_name name;
	/* A file may well be called 2.1, or look like a SLUID. */
	bool is_job = job_name_parse(text, &name) &&
		      ((!name.step && !client_is_sluid(name.job)) || access(text, F_OK) < 0);
	g_autoptr(profile_t) profile = !is_job	   ? load_file(text, error)
				       : name.step ? load_step(&name, error)
						   : job_lookup_profile(&name, error);
	const char *reason = profile ? reason_for_emptiness(profile) : NULL;

	if (!reason)
		return g_steal_pointer(&profile);
	no_profile(error, "no profile of %s%s: %s", is_job ? "job " : "", text, reason);
	return NULL;
}

/* Runs in a child of root's. It writes the profile to FD, or else the message of the error. */
_Noreturn static void load_in_child(const char *text, int fd)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(profile_t) profile = profile_lookup(text, &error);
	g_autoptr(GBytes) bytes =
		profile ? profile_file_compress(profile, PROFILE_AS_PART, &error) : NULL;
	size_t size = bytes ? g_bytes_get_size(bytes) : strlen(error->message);

	if (write(fd, bytes ? g_bytes_get_data(bytes, NULL) : error->message, size) !=
	    (ssize_t)size)
		_exit(CHILD_HAS_FAILED);
	if (bytes)
		_exit(CHILD_HAS_PROFILE);
	_exit(error_is(error, REPORTER_ERROR_NO_PROFILE) ? CHILD_HAS_NO_PROFILE : CHILD_HAS_FAILED);
}

/* Returns a descriptor of the profile that TEXT names, which root must not parse, or -1. This does
 * not use child_call(): only the child finds out which user it must become, and the kernel tells us
 * that OWNER when the child ends. */
static int fetch_as_owner(const char *text, uid_t *owner, GError **error)
{
	int fd = memfd_create("profile", MFD_CLOEXEC);
	pid_t child = fd < 0 ? -1 : fork();
	char message[1024] = "";
	siginfo_t end = {0};

	if (child == 0)
		load_in_child(text, fd);
	if (child < 0 || waitid(P_PID, (id_t)child, &end, WEXITED) < 0 ||
	    lseek(fd, 0, SEEK_SET) < 0) {
		fail(error, "cannot run a helper process: %m");
	} else if (end.si_code == CLD_EXITED && end.si_status == CHILD_HAS_PROFILE) {
		*owner = end.si_uid;
		return fd;
	} else if (end.si_code == CLD_EXITED && read(fd, message, sizeof(message) - 1) > 0) {
		(end.si_status == CHILD_HAS_NO_PROFILE ? no_profile : fail)(error, "%s", message);
	} else {
		fail(error, "a helper process died while it read %s", text);
	}
	files_close(&fd);
	return -1;
}

/* Fills FDS with a descriptor for each of the TEXTS, and gives up root. */
static bool fetch_all(char *const texts[], GArray *fds, GError **error)
{
	uid_t common_owner = 0;

	signal(SIGCHLD, SIG_DFL); /* if SIGCHLD were ignored, there would be no status */
	for (unsigned i = 0; texts[i]; i++) {
		uid_t owner = 0;
		int fd = fetch_as_owner(texts[i], &owner, error);

		if (fd < 0)
			return false;
		g_array_append_val(fds, fd);
		common_owner = i == 0 || owner == common_owner ? owner : user_unprivileged().uid;
	}
	return user_drop_root(common_owner, error);
}

GPtrArray *profile_lookup_several(char *const texts[], GError **error)
{
	g_autoptr(GPtrArray) profiles =
		g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
	g_autoptr(GArray) fds = array_new(int);

	if (geteuid() == 0 && !fetch_all(texts, fds, error))
		return NULL;
	for (unsigned i = 0; texts[i]; i++) {
		struct profile *profile =
			fds->len ? profile_file_read(g_array_index(fds, int, i), texts[i], error)
				 : profile_lookup(texts[i], error);

		if (!profile)
			return NULL;
		profile_sort(profile);
		g_ptr_array_add(profiles, profile);
	}
	return g_steal_pointer(&profiles);
}
