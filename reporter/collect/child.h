/* Work that root must not do itself: reading what a user wrote, touching a file system that may
 * hang, or calling a library that may block or exit. */
#pragma once

#include <glib.h>
#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

struct user {
	uid_t uid;
	gid_t gid;
};

enum {
	CHILD_MAX_REPLY_BYTES = PIPE_BUF - 1
};

typedef bool child_task(const void *data, GString *reply, GError **error);

/* Becomes USER for good, with that user's groups. Does nothing if we are that user already. */
bool user_become(struct user user, GError **error);

/* Runs TASK in a forked child that has none of our descriptors, as USER unless that is NULL, and
 * kills it after TIMEOUT_S. Returns its reply, or NULL with ERROR set. Trust the reply no more than
 * the user. */
GString *child_call(const struct user *user, int timeout_s, child_task *task, const void *data,
		    GError **error);
