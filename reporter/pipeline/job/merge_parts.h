/* Merges parts into one profile in memory, and completes it for the reports. A part is the profile
 * of one node of a job. merge_job.h uses this for the stored profile, and `show`, `top` and `run`
 * for profiles of their own. */
#pragma once

#include "reporter/model/profile.h"
#include "reporter/store/store.h"
#include "reporter/symbols/symbols.h"

/* Resolves the symbols of PART, and moves its runs into PROFILE. The caller still frees PART. If
 * PART is NULL, PROFILE counts one more damaged file. */
void merge_part(struct profile *profile, struct symbols *symbols, struct profile *part);

/* Completes PROFILE after its last part. It resolves the remaining symbols, joins the call sites of
 * each source line, sorts, and derives what needs all ranks, such as the waiting times. It also
 * cuts the stacks, the traffic matrix and the per-rank statistics of large runs down to their
 * limits. */
void merge_complete(struct profile *profile, struct symbols *symbols);

/* Says what to do about a part that is not damaged, but cannot be read at the moment. */
enum unreadable_part {
	UNREADABLE_PART_FAILS, /* for a profile that will be stored, and outlast its parts */
	UNREADABLE_PART_IS_LEFT_OUT,
};

/* Loads the parts of one ATTEMPT of JOB from the store, one at a time, and returns the completed
 * profile, which the caller frees. A job that was requeued has several attempts. Parts that are
 * left out are counted as damaged. Returns NULL with ERROR set if POLICY makes an unreadable part a
 * failure. Root must become the job's user before it calls this. */
struct profile *merge_attempt(const struct stored_job *job, const struct attempt *attempt,
			      enum unreadable_part policy, GError **error);

/* Calls merge_complete() on a PROFILE that was read in one piece, from a file or from a directory
 * of rank files. EXTRA_PATHS, which may be NULL, lists files to try first for symbols. */
void merge_complete_alone(struct profile *profile, char *const extra_paths[]);
