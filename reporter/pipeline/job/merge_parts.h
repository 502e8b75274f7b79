/* From parts to a profile. */
#pragma once

#include "reporter/model/profile.h"
#include "reporter/store/store.h"
#include "reporter/symbols/symbols.h"

/* Moves the runs of PART into PROFILE. If it is NULL, it is counted as damaged. */
void merge_part(struct profile *profile, struct symbols *symbols, struct profile *part);

/* Follows the last part: makes one site of each source line, sorts, and settles the waits. */
void merge_complete(struct profile *profile, struct symbols *symbols);

/* What becomes of a part that is not damaged, but cannot be read now. */
enum unreadable_part {
	UNREADABLE_PART_FAILS, /* for a profile that will be stored, and outlast its parts */
	UNREADABLE_PART_IS_LEFT_OUT,
};

/* Merges the stored parts of ATTEMPT, one at a time. Those that are left out are counted as
 * damaged. */
struct profile *merge_attempt(const struct stored_job *job, const struct attempt *attempt,
			      enum unreadable_part policy, GError **error);

/* Concludes a profile that is whole already, trying EXTRA_PATHS (or NULL) first for symbols. */
void merge_complete_alone(struct profile *profile, char *const extra_paths[]);
