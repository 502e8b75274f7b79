/* Reads a directory of rank files into one profile. A rank file is the file in which one rank keeps
 * its statistics. If the directory has the ranks of one node of a job, the result is called that
 * node's part. The directory may also hold packs, which are the rank files of earlier runs
 * (MPI_COMM_WORLDs) in compressed form (pack.h).
 *
 * A file that does not belong to the calling user counts as damaged. The caller frees each profile
 * that is returned, with profile_free(). These functions share one static buffer, so only one
 * thread may use them. */
#pragma once

#include "reporter/model/profile.h"

/* Reads the rank files and packs in DIRECTORY. Damaged files are counted in the result and left
 * out. A rank that is still alive is read as it is now. Call sites are left as addresses, without
 * symbols. Returns the profile, which has no runs if there were no such files. Returns NULL with
 * ERROR set if the directory cannot be read, or a pack cannot be read although it is not
 * damaged. */
struct profile *collect_directory(const char *directory, GError **error);

/* Reads the rank files in DIRECTORY, and skips the packs, which hold only runs that have ended.
 * Returns the profile, or NULL with ERROR set if the directory cannot be read. */
struct profile *collect_unpacked(const char *directory, GError **error);

/* Adds the rank files NAMES in DIRECTORY to PART, and sorts PART. NAMES must be sorted by strcmp(),
 * which gives the order in which the ranks started. Damaged files are counted in PART, and missing
 * ones are skipped. */
void collect_files(struct profile *part, const char *directory, const GPtrArray *names);

/* Returns whether a file with this NAME holds data for a profile: a rank file, a pack, or the
 * marker file of a process that is in MPI_Init or has died there. */
bool collect_reads_file(const char *name);
