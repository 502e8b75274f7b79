/* Looks up the process of a rank in /proc, to tell whether it is alive, stopped or frozen. The rank
 * file, in which the rank keeps its statistics, says which process that is. */
#pragma once

#include "common/rank_file.h"

/* Holds the first bytes of a rank file, which identify the rank and its process. */
struct rank_head {
	struct rank_header header;
	struct rank_process process; /* valid only if the header has RANK_HAS_PROCESS */
};

/* Returns the state of the rank's process as /proc/PID/stat has it, such as 'R' or 'T'. Returns 0
 * if the process has ended or is a zombie, if HEAD names no process, or if we cannot see the
 * process, as in another PID namespace. */
char process_state(const struct rank_head *head);

/* Returns the path of the file that tells whether the cgroup of the rank's process is frozen:
 * freezer.state in cgroup v1, or else cgroup.events in v2. Returns NULL if neither cgroup is found.
 * The caller frees the path with g_free(). */
char *process_freezer_path(const struct rank_head *head);

/* Returns whether the file at FREEZER_PATH, from process_freezer_path(), says that its cgroup is
 * frozen. Returns false if FREEZER_PATH is NULL, or the file cannot be read. */
bool process_freezer_is_frozen(const char *freezer_path);
