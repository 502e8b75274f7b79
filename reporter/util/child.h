/* Runs a function in a forked child process, with a time limit and optionally as another user. This
 * is for work that root must not do itself: reading what a user wrote, touching a file system that
 * may hang, or calling a library that may block or exit. */
#pragma once

#include "reporter/util/user.h"

/* The memory limit of a child that runs as a user. */
#define CHILD_MEMORY_BYTES ((size_t)4 << 30)

/* A task is a function that runs in the child, where DATA points into the child's copy of the
 * caller's memory. It either appends its result to REPLY and returns true, or sets ERROR and
 * returns false. A reply is cut off at 64 MiB. */
typedef bool child_task(const void *data, GString *reply, GError **error);

/* Runs TASK in a child that has none of our descriptors, and waits for the reply, which the caller
 * frees with g_string_free(). A task that appends nothing gives an empty reply, not NULL. Returns
 * NULL with ERROR set if the task fails, dies, or is killed for taking longer than TIMEOUT_S. The
 * task's error keeps its message, but its code becomes REPORTER_ERROR_FAILED.
 *
 * If USER is NULL, the child keeps our credentials. Otherwise it runs as USER, limited to
 * CHILD_MEMORY_BYTES, and in a session of its own, which keeps our terminal out of the user's
 * reach. The user can tamper with such a child, so the reply deserves no more trust than the user.
 * If the user stops the child with a signal, the call fails. If such a child dies of SIGKILL or
 * SIGTERM, as when an epilog script clears the user's processes away, the task is started again up
 * to three times, so the task must be safe to repeat. TIMEOUT_S covers all the tries together. */
GString *child_call(const struct user *user, int timeout_s, child_task *task, const void *data,
		    GError **error);

/* Runs a task whose reply is of no interest, through child_call(). Returns false with ERROR set on
 * failure. */
bool child_run(const struct user *user, int timeout_s, child_task *task, const void *data,
	       GError **error);

/* Runs a task that replies with items of ITEM_BYTES each, through child_call(). Returns the items
 * as an array, which may be empty and which the caller frees with g_array_unref(), or NULL with
 * ERROR set. */
GArray *child_call_for_array(const struct user *user, int timeout_s, child_task *task,
			     const void *data, size_t item_bytes, GError **error);

enum child_pipe {
	PIPE_FROM_CHILD,
	PIPE_TO_CHILD,
};

/* Forks with a pipe between the two processes, and returns as fork() does. In each process, FD gets
 * its own end of the pipe, and the other end is closed. On failure, it returns -1 with ERROR set,
 * and leaves nothing open. */
pid_t child_fork(enum child_pipe direction, int *fd, GError **error);

/* Limits the calling process to MAX_BYTES of data (RLIMIT_DATA), and makes the process the first
 * victim of the kernel's out-of-memory killer (oom_score_adj). Failures are ignored. */
void child_limit_memory(size_t max_bytes);

/* Gives the calling process and its future children the lowest priority for the CPU (nice 19) and
 * for disks (the last level of the I/O class "best effort"). Failures are ignored. */
void child_lower_priority(void);
