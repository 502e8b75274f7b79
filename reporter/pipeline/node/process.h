/* Looks up the process of a rank in /proc, to tell whether it is alive, stopped, frozen or
 * blocked. The rank file, in which the rank keeps its statistics, says which process that is. */
#pragma once

#include "common/process_stat.h"
#include "common/rank_file.h"

/* Returns the fields of /proc/PID/stat, which are all 0 if there is no such process. */
struct process_stat process_stat_of(uint32_t pid);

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

/* Reads the state of the main thread of the rank, whose HEAD must have a usage record. */
struct process_stat process_stat_of_main_thread(const struct rank_head *head);

/* Returns whether that thread, which has just been found in STATE, is blocked. If so, ON_FILE says
 * whether it waits for a file system. */
bool process_is_blocked(const struct rank_head *head, char state, bool *on_file);

/* Returns whether that thread is asleep in a call that reads or writes, whatever the file is. */
bool process_is_in_read_or_write(const struct rank_head *head);
