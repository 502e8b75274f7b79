/* From a directory of rank files to a part. */
#pragma once

#include "reporter/model/profile.h"

/* Reads the calling user's rank files in DIRECTORY; damaged ones are counted and left out. The
 * sites are addresses, with no symbols yet. */
struct profile *reduce_directory(const char *directory, GError **error);
