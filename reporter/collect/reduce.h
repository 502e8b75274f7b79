/* From a directory of rank files to a part. */
#pragma once

#include "reporter/model/profile.h"

/* Reads the calling user's rank files in DIRECTORY; damaged ones are counted and left out. A part
 * that holds a rank 0 gets its symbols resolved, while the program is still there. Its sites stay
 * apart by address, so that it can name those of the other parts. */
struct profile *reduce_directory(const char *directory, GError **error);
