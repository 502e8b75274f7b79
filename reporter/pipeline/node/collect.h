/* From a directory of rank files to a part. */
#pragma once

#include "reporter/model/profile.h"

/* Reads the calling user's rank files and packs in DIRECTORY; damaged ones are counted and left
 * out. A rank that is alive is read as of now. The sites are addresses, with no symbols yet. */
struct profile *collect_directory(const char *directory, GError **error);

/* The same without the packs, which hold only runs that have ended. */
struct profile *collect_unpacked(const char *directory, GError **error);

/* Adds the rank files that NAMES lists, in rising order, to PART. */
void collect_files(struct profile *part, const char *directory, const GPtrArray *names);

/* Whether a file of this name holds anything that a reduction would read. */
bool collect_reads_file(const char *name);
