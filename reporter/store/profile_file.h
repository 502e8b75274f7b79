/* Reads and writes a profile as a file, which is JSON compressed with gzip. A profile holds all
 * that was measured of a job. A part, the profile of just one of its nodes, has the same format.
 * The caller frees each profile that is returned, with profile_free(). */
#pragma once

#include <sys/types.h>

#include "reporter/codec/profile_json.h"

/* Reads a profile from FD, which may also hold plain JSON, and closes FD, also on failure. PATH is
 * only for messages. Returns NULL with ERROR set on failure. REPORTER_ERROR_DAMAGED means that the
 * file itself is wrong. Any other error may go away, as when a file server is down, or the file's
 * format needs a newer mpi-profile. */
struct profile *profile_file_read(int fd, const char *path, GError **error);

/* Reads the profile at PATH, with the errors of profile_file_read(). The file counts as damaged
 * unless it is a regular file that belongs to OWNER and has one hard link. A missing file gives
 * REPORTER_ERROR_FAILED. */
struct profile *profile_file_load(const char *path, uid_t owner, GError **error);

/* Returns the bytes that the file of PROFILE would hold, which the caller frees with
 * g_bytes_unref(). FORM says whether derived fields, such as the findings, are included. Returns
 * NULL with ERROR set on failure, as when the JSON exceeds 1 GiB and so could not be read
 * again. */
GBytes *profile_file_compress(const struct profile *profile, enum profile_form form,
			      GError **error);

/* Writes PROFILE to PATH atomically: a reader sees either the old file or the whole new one.
 * Returns false with ERROR set on failure. */
bool profile_file_save(const struct profile *profile, enum profile_form form, const char *path,
		       GError **error);
