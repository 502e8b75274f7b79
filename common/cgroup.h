/* Reads a process's cgroups, and moves a child of slurmstepd out of its job's cgroups.
 *
 * Slurm waits for a step's cgroup to be empty before it ends the step, and from 25.05 on it does
 * not kill what slurmstepd's own part of that cgroup holds. A helper process that we left there
 * would hang the step and drain the node. The helper would also be frozen and killed together with
 * the ranks, just when it is needed to note their end. So our processes go where slurmstepd itself
 * goes when it leaves a job: to slurmstepd.scope/system under cgroup v2, and to the root of each
 * hierarchy under v1. Such a destination is called an exit here; it has nothing to do with
 * exit(). */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

#include "common/error_text.h"

enum {
	CGROUP_MAX_HIERARCHIES = 16
};

/* One line of /proc/PID/cgroup. */
struct cgroup {
	char controllers[64]; /* such as "cpu,cpuacct"; empty for cgroup v2 */
	char path[512];	      /* below the hierarchy's mount point */
};

/* The cgroup.procs files to which a process must write to be outside every job's cgroups. */
struct cgroup_exits {
	unsigned count;
	char paths[CGROUP_MAX_HIERARCHIES][1024];
};

/* Reads the cgroups of process PID, and returns how many there are, or -1 with errno set. The error
 * is EOVERFLOW if a line is malformed or does not fit, or if there are too many lines. */
int cgroup_read(pid_t pid, struct cgroup cgroups[CGROUP_MAX_HIERARCHIES]);

/* Writes to PATH, which has SIZE bytes, the full path of CGROUP's control file NAME. Returns false
 * if the hierarchy is not mounted or the path does not fit. */
bool cgroup_file(const struct cgroup *cgroup, const char *name, char *path, size_t size);

enum cgroup_way_out {
	CGROUP_IS_OUTSIDE,  /* the cgroup belongs to no job */
	CGROUP_HAS_EXIT,    /* it belongs to a job, and we know where to go */
	CGROUP_HAS_NO_EXIT, /* it looks like a job's, in a layout that we do not know */
};

/* Tells from CGROUP's path whether it belongs to a job. If the result is CGROUP_HAS_EXIT, CGROUP
 * has been changed to the cgroup that a process should move to. */
enum cgroup_way_out cgroup_way_out(struct cgroup *cgroup);

/* Fills in EXITS for a child of the calling process. If the process is in no job's cgroup, that is
 * a success with a count of 0. Returns 0, or -1 with ERROR set if the process may be in a job's
 * cgroup that it cannot leave. */
int cgroup_find_exits(struct cgroup_exits *exits, struct error_text *error);

/* Moves the calling process to all the EXITS, and returns true, also if there are none. Returns
 * false at the first move that fails, and does not undo the earlier ones. This is safe to call
 * between fork and exec. */
bool cgroup_leave(const struct cgroup_exits *exits);
