/* From parts to a profile. */
#pragma once

#include "reporter/model/profile.h"
#include "reporter/store/store.h"

/* Merges the stored parts of ATTEMPT, one at a time. An unreadable one is counted as damaged. */
struct profile *merge_attempt(const struct stored_job *job, const struct attempt *attempt);

/* Resolves what symbols it still can, trying EXTRA_PATHS (or NULL) first, and makes one site of
 * each source line. */
void merge_lines(struct profile *profile, char *const extra_paths[]);
