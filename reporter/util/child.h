/* Work that root must not do itself: reading what a user wrote, touching a file system that may
 * hang, or calling a library that may block or exit. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

/* What a helper may take. */
#define CHILD_MEMORY_BYTES ((size_t)4 << 30)

enum {
	USER_MAX_GROUPS = 1024
};

struct user {
	uid_t uid;
	gid_t gid;
	unsigned group_count; /* 0 if the user directory must be asked for them */
	gid_t groups[USER_MAX_GROUPS];
};

typedef bool child_task(const void *data, GString *reply, GError **error);

/* With the primary group that the user has in the password database, if any. */
struct user user_of(uid_t uid);

/* One without any privilege: nobody if we are root, and else ourselves. */
struct user user_ordinary(void);

/* Becomes USER for good, with that user's groups. Does nothing if we are that user already. */
bool user_become(const struct user *user, GError **error);

/* Becomes the user UID for good, if we are root, and keeps little of root's environment. */
bool user_act_as(uid_t uid, GError **error);

/* As user_become(), for work that needs no other group, and should not wait for a directory
 * service. */
bool user_become_without_groups(const struct user *user, GError **error);

/* Limits this process's memory, and makes it the first that the kernel kills for want of any. */
void child_yield_memory(size_t max_bytes);

/* Gives this process and its children the lowest priority for the CPU and for disks. */
void child_yield_time(void);

/* Runs TASK in a forked child that has none of our descriptors, as USER unless that is NULL, and
 * kills it after TIMEOUT_S, or as soon as the user stops it. If it is killed, as by a site's epilog
 * that clears the user's processes away, it is run again a few times. Returns its reply, or NULL
 * with ERROR set. Trust the reply no more than the user. */
GString *child_call(const struct user *user, int timeout_s, child_task *task, const void *data,
		    GError **error);

/* The same, for a reply that is a row of items of ITEM_BYTES each. */
GArray *child_call_for_array(const struct user *user, int timeout_s, child_task *task,
			     const void *data, size_t item_bytes, GError **error);
