/* Reads and writes a profile or a part as a file, which is JSON compressed with gzip. */
#pragma once

#include <sys/types.h>

#include "reporter/codec/profile_json.h"

/* Reads a profile from FD, which may also hold plain JSON, and closes FD. PATH is only for
 * messages. Returns NULL with ERROR set on failure. REPORTER_ERROR_DAMAGED means that the file
 * itself is wrong. Any other error may go away, such as a file server's, or a format that needs an
 * upgrade. */
struct profile *profile_file_read(int fd, const char *path, GError **error);

/* Reads the profile at PATH, with the errors of profile_file_read(). The file counts as damaged
 * unless it is a regular file that belongs to OWNER. */
struct profile *profile_file_load(const char *path, uid_t owner, GError **error);

/* Returns the bytes that the file of PROFILE would hold, or NULL with ERROR set if it would be too
 * large to be read again. */
GBytes *profile_file_compress(const struct profile *profile, enum profile_form form,
			      GError **error);

/* Writes PROFILE to PATH atomically: a reader sees either the old file or the whole new one. */
bool profile_file_save(const struct profile *profile, enum profile_form form, const char *path,
		       GError **error);
