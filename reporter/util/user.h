/* Changes the user that this process runs as. The reporter (the program mpi-profile) often starts
 * as root, from Slurm's epilog or an administrator's shell, and must become a job's user before it
 * parses anything that this user could have written. Every change is permanent: it sets the real,
 * effective and saved ids. To act as a user for one task only, see child.h. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

enum {
	USER_MAX_GROUPS = 1024
};

/* The credentials that a process takes on. */
struct user {
	uid_t uid;
	gid_t gid;
	unsigned group_count;	       /* 0 if the supplementary groups are not known yet */
	gid_t groups[USER_MAX_GROUPS]; /* the supplementary groups */
};

/* Returns the user UID with the primary group from the password database, or with nobody's group if
 * the user has no entry there. The supplementary groups are left unknown. */
struct user user_of(uid_t uid);

/* Returns a user without privileges: nobody if we are root, and otherwise our own user. */
struct user user_unprivileged(void);

/* Becomes USER, looking the supplementary groups up if USER lists none. Does nothing if we are that
 * user already. Returns false with ERROR set on failure. */
bool user_become(const struct user *user, GError **error);

/* Becomes USER with only the groups that USER lists, which may be none, and so never waits for a
 * directory service such as LDAP. Does nothing if we are that user already. Returns false with
 * ERROR set on failure. */
bool user_become_without_lookup(const struct user *user, GError **error);

/* Clears the environment of all but the search paths, the terminal type, the time zone, the locale
 * and the variables that locate Slurm. A user can read the environment of any program that we start
 * as that user. */
void user_clear_environment(void);

/* If we are root, clears the environment so, and becomes the user UID. Does nothing if we are not
 * root, or if UID is 0. Returns false with ERROR set on failure. */
bool user_drop_root(uid_t uid, GError **error);
