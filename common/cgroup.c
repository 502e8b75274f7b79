#include "common/cgroup.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <mntent.h>
#include <string.h>
#include <unistd.h>

/* Under cgroup v2, Slurm keeps its jobs beside a leaf for the processes that belong to none. */
#define SCOPE "slurmstepd.scope/"
#define LEAF_OUTSIDE_JOBS "system"

/* LINE is "NUMBER:CONTROLLERS:PATH\n". */
static bool parse_line(char *line, struct cgroup *cgroup)
{
	const char *controllers;

	strsep(&line, ":");
	controllers = strsep(&line, ":");
	if (!line || !strchr(line, '\n'))
		return false;
	*strchr(line, '\n') = '\0';
	return snprintf(cgroup->controllers, sizeof(cgroup->controllers), "%s", controllers) <
		       (int)sizeof(cgroup->controllers) &&
	       snprintf(cgroup->path, sizeof(cgroup->path), "%s", line) < (int)sizeof(cgroup->path);
}

int cgroup_read(pid_t pid, struct cgroup cgroups[CGROUP_MAX_HIERARCHIES])
{
	char line[sizeof(struct cgroup) + 16];
	FILE *file;
	int count = 0;

	snprintf(line, sizeof(line), "/proc/%d/cgroup", (int)pid);
	file = fopen(line, "re");
	if (!file)
		return -1;
	while (count >= 0 && fgets(line, sizeof(line), file)) {
		bool fits = count < CGROUP_MAX_HIERARCHIES && parse_line(line, &cgroups[count]);

		count = fits ? count + 1 : -1;
	}
	fclose(file);
	errno = EOVERFLOW; /* in case count is -1 */
	return count;
}

static bool is_mount_of(const struct mntent *mount, const struct cgroup *cgroup)
{
	char first[sizeof(cgroup->controllers)];

	if (!cgroup->controllers[0])
		return strcmp(mount->mnt_type, "cgroup2") == 0;
	snprintf(first, sizeof(first), "%.*s", (int)strcspn(cgroup->controllers, ","),
		 cgroup->controllers);
	return strcmp(mount->mnt_type, "cgroup") == 0 && hasmntopt(mount, first);
}

bool cgroup_file(const struct cgroup *cgroup, const char *name, char *path, size_t size)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	char strings[PATH_MAX];
	struct mntent mount;
	bool is_found = false;

	if (!mounts)
		return false;
	while (!is_found && getmntent_r(mounts, &mount, strings, sizeof(strings)))
		is_found = is_mount_of(&mount, cgroup);
	endmntent(mounts);
	return is_found &&
	       snprintf(path, size, "%s%s/%s", mount.mnt_dir, cgroup->path, name) < (int)size;
}

enum cgroup_way_out cgroup_way_out(struct cgroup *cgroup)
{
	char *scope = cgroup->controllers[0] ? NULL : strstr(cgroup->path, SCOPE);

	if (scope) {
		char *below = scope + strlen(SCOPE);
		size_t room = sizeof(cgroup->path) - (size_t)(below - cgroup->path);

		if (strcmp(below, LEAF_OUTSIDE_JOBS) == 0)
			return CGROUP_IS_OUTSIDE;
		return snprintf(below, room, LEAF_OUTSIDE_JOBS) < (int)room ? CGROUP_HAS_EXIT
									    : CGROUP_HAS_NO_EXIT;
	}
	/* Under cgroup v1, slurmstepd goes to the root of each hierarchy. */
	if (cgroup->controllers[0] && fnmatch("*/uid_[0-9]*/job_[0-9]*", cgroup->path, 0) == 0) {
		cgroup->path[0] = '\0';
		return CGROUP_HAS_EXIT;
	}
	return strstr(cgroup->path, "/job_") || strstr(cgroup->path, "/step_") ? CGROUP_HAS_NO_EXIT
									       : CGROUP_IS_OUTSIDE;
}

int cgroup_find_exits(struct cgroup_exits *exits, struct error_text *error)
{
	struct cgroup cgroups[CGROUP_MAX_HIERARCHIES];
	int count = cgroup_read(getpid(), cgroups);

	exits->count = 0;
	/* A kernel without cgroups has no such file. */
	if (count < 0 && errno != ENOENT)
		return error_printf(error, "cannot read /proc/self/cgroup: %m");
	for (int i = 0; i < count; i++) {
		struct cgroup outside = cgroups[i];
		enum cgroup_way_out way = cgroup_way_out(&outside);
		char *path = exits->paths[exits->count];

		if (way == CGROUP_IS_OUTSIDE)
			continue;
		if (way == CGROUP_HAS_NO_EXIT ||
		    !cgroup_file(&outside, "cgroup.procs", path, sizeof(exits->paths[0])) ||
		    access(path, W_OK) < 0)
			return error_printf(error, "there is no known way out of the cgroup %s",
					    cgroups[i].path);
		exits->count++;
	}
	return 0;
}

bool cgroup_leave(const struct cgroup_exits *exits)
{
	for (unsigned i = 0; i < exits->count; i++) {
		int fd = open(exits->paths[i], O_WRONLY | O_CLOEXEC);
		bool has_moved = fd >= 0 && write(fd, "0", 1) == 1; /* 0 stands for the writer */

		if (fd >= 0)
			close(fd);
		if (!has_moved)
			return false;
	}
	return true;
}
