/* Reads, lists and removes files that a user could have tampered with, or that are on a network
 * file system. */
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

/* Opens PATH for reading, without following a symbolic link or blocking, and returns the
 * descriptor. The file must be a regular file of OWNER's, with one hard link and at most MAX_BYTES.
 * Returns -1 with ERROR set on failure; the code is REPORTER_ERROR_DAMAGED if the file exists but
 * breaks those rules. */
int files_open_checked(const char *path, uid_t owner, off_t max_bytes, GError **error);

/* Calls lstat() on PATH, and returns whether that succeeded; if not, errno says why. FOUND may be
 * NULL. Before it reports PATH as missing, it makes an NFS client refresh the directories above
 * PATH. Use this function on shared file systems, where the client otherwise goes on saying for a
 * minute that a name is missing, though another host has created it. */
bool files_look_up(const char *path, struct stat *found);

/* Returns the names in DIRECTORY that start with PREFIX, sorted by strcmp(), or NULL with ERROR
 * set. The array is empty if no name matches, and never holds "." or "..". It owns the names, and
 * the caller frees it with g_ptr_array_unref(). */
GPtrArray *files_list(const char *directory, const char *prefix, GError **error);

/* Appends TEXT to the file NAME in DIRECTORY, or at the path NAME if DIRECTORY is NULL. A
 * missing file is made only if MAY_CREATE. Returns false with ERROR set on failure. */
bool files_append(const char *directory, const char *name, const char *text, bool may_create,
		  GError **error);

/* Removes the file or empty directory NAME in DIRECTORY, and ignores any failure. */
void files_remove(const char *directory, const char *name);

/* Removes all that it can below DIRECTORY, but not DIRECTORY itself. It follows no symbolic link,
 * removes nothing in another mount, and reports no failure. */
void files_empty(const char *directory);
