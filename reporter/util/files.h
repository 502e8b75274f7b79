/* Files and directories that a user could have tampered with. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

/* Closes *FD unless it is negative. */
static inline void files_close(const int *fd)
{
	if (*fd >= 0)
		close(*fd);
}

/* Put before the declaration of a descriptor, this closes it at the end of its scope, as g_autofd
 * does in newer versions of GLib. */
#define auto_close __attribute__((cleanup(files_close)))

/* Opens PATH for reading without following a link or blocking. Returns -1 with ERROR set unless it
 * is a regular file of OWNER's, with one name and at most MAX_BYTES. If it is anything else, the
 * error is REPORTER_ERROR_DAMAGED. */
int files_open_checked(const char *path, uid_t owner, off_t max_bytes, GError **error);

/* As lstat(), but returns whether it succeeded, and FOUND may be NULL. Use it in the store: an NFS
 * client goes on saying for a minute that a name is missing, though another has created it. */
bool files_look_up(const char *path, struct stat *found);

/* The names in DIRECTORY that start with PREFIX, sorted. NULL with ERROR set on failure. */
GPtrArray *files_list(const char *directory, const char *prefix, GError **error);

void files_remove(const char *directory, const char *name);

/* Removes all that it can below DIRECTORY, following no link, and nothing in another mount. */
void files_empty(const char *directory);
