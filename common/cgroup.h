/* Getting a child of slurmstepd out of its job's cgroups.
 *
 * Slurm waits for a step's cgroup to be empty before it ends the step, and from 25.05 on it does
 * not kill what slurmstepd's own part of that cgroup holds. A process that we left there would hang
 * the step and drain the node. It would also be frozen and killed together with the ranks, just
 * when it is needed. So our processes go where slurmstepd itself goes when it leaves a job. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

#include "common/message.h"

enum {
	CGROUP_MAX_HIERARCHIES = 16
};

/* One line of /proc/PID/cgroup. */
struct cgroup {
	char controllers[64]; /* empty for cgroup v2 */
	char path[512];
};

/* The cgroup.procs files to which a process must write to be outside every job. */
struct cgroup_exits {
	unsigned count;
	char paths[CGROUP_MAX_HIERARCHIES][1024];
};

/* Reads the cgroups of process PID, and returns how many there are, or -1 with errno set. */
int cgroup_read(pid_t pid, struct cgroup cgroups[CGROUP_MAX_HIERARCHIES]);

/* Puts the path of CGROUP's file NAME in PATH. Returns false if its hierarchy is not mounted. */
bool cgroup_file(const struct cgroup *cgroup, const char *name, char *path, size_t size);

enum cgroup_way_out {
	CGROUP_IS_OUTSIDE, /* it is no job's */
	CGROUP_HAS_EXIT,
	CGROUP_HAS_NO_EXIT, /* it looks like a job's, in a layout that we do not know */
};

/* With CGROUP_HAS_EXIT, changes CGROUP to the one that a process should move to. */
enum cgroup_way_out cgroup_way_out(struct cgroup *cgroup);

/* Finds the exits for a child of the calling process. There are none if it is in no job's cgroup.
 * Fails if it may be in one that it cannot leave. */
int cgroup_find_exits(struct cgroup_exits *exits, struct message *error);

/* Moves the calling process, and returns whether it could. It is safe between fork and exec. */
bool cgroup_leave(const struct cgroup_exits *exits);
