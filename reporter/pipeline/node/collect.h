/* Reads a directory of rank files into one profile. For a node's spool, the result is that node's
 * part of the job's profile. The directory may also hold packs, which are the rank files of earlier
 * runs in compressed form (pack.h). Only files of the calling user are accepted. These functions
 * share one static buffer, so only one thread may use them. */
#pragma once

#include "reporter/model/profile.h"

/* Reads the rank files and packs in DIRECTORY. Damaged files are counted in the result and left
 * out. A rank that is still alive is read as it is now. Call sites are left as addresses, without
 * symbols. Returns a profile that the caller frees, or NULL with ERROR set if the directory or a
 * pack cannot be read. */
struct profile *collect_directory(const char *directory, GError **error);

/* Reads the rank files in DIRECTORY, and skips the packs, which hold only runs that have ended.
 * Returns a profile that the caller frees, or NULL with ERROR set. */
struct profile *collect_unpacked(const char *directory, GError **error);

/* Adds the rank files NAMES in DIRECTORY to PART, and sorts PART. NAMES must be in ascending order,
 * which is the order in which the ranks started. */
void collect_files(struct profile *part, const char *directory, const GPtrArray *names);

/* Returns whether a file with this NAME holds data for a profile: a rank file, a pack, or the
 * marker of a process that is in MPI_Init. */
bool collect_reads_file(const char *name);
