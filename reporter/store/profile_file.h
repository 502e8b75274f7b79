/* A profile on disk: JSON, compressed with gzip. */
#pragma once

#include <sys/types.h>

#include "reporter/model/profile.h"

/* Reads and closes FD, which may also hold plain JSON. PATH is for messages. Any error but
 * REPORTER_ERROR_DAMAGED may pass: that of a file server, say, or a format that a newer release
 * reads. */
struct profile *profile_file_read(int fd, const char *path, GError **error);

/* Reads PATH if files_open_checked() accepts it. */
struct profile *profile_file_load(const char *path, uid_t owner, GError **error);

/* What the file of PROFILE would hold. */
GBytes *profile_file_compress(const struct profile *profile, GError **error);

/* Readers see the old file or the whole new one. */
bool profile_file_save(const struct profile *profile, const char *path, GError **error);
