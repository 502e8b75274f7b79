/* Merges parts into one profile in memory, and completes it for the reports. A part is the profile
 * of one node of a job, and a run is one MPI_COMM_WORLD of the job. merge_job.h uses these
 * functions for the profile that goes into the store, the directory that all nodes share. The
 * commands `show`, `top` and `run` use them for profiles of their own. */
#pragma once

#include "reporter/model/profile.h"
#include "reporter/store/store.h"
#include "reporter/symbols/symbols.h"

/* Looks up the functions and source lines of PART's code addresses with SYMBOLS, and moves PART's
 * runs into PROFILE. The caller still frees PART. A PART of NULL stands for one that could not be
 * read: PROFILE then counts one more damaged file. */
void merge_part(struct profile *profile, struct symbols *symbols, struct profile *part);

/* Completes PROFILE after its last part. It resolves the remaining symbols, joins the call sites
 * that call one MPI function from one source line, sorts the profile, and derives what needs all
 * ranks, such as the waiting times. It also cuts the stacks, the traffic matrix and the per-rank
 * statistics of large runs down to their limits. */
void merge_complete(struct profile *profile, struct symbols *symbols);

/* Says what to do about a part that is not damaged, but cannot be read at the moment. */
enum unreadable_part {
	UNREADABLE_PART_FAILS, /* for a profile that will be stored, and outlast its parts */
	UNREADABLE_PART_IS_LEFT_OUT,
};

/* Loads the parts of one ATTEMPT of JOB from the store, one at a time, and returns the completed
 * profile, which the caller frees with profile_free(). A job that was requeued has several
 * attempts. A damaged part is always left out. Every part that is left out counts among the
 * profile's damaged files. Returns NULL with ERROR set if POLICY makes an unreadable part a
 * failure. Root must become the job's user before it calls this. */
struct profile *merge_attempt(const struct stored_job *job, const struct attempt *attempt,
			      enum unreadable_part policy, GError **error);

/* Calls merge_complete() on a PROFILE that was read in one piece, from a file or from a directory
 * of rank files, the files in which ranks keep their statistics. EXTRA_PATHS lists executables and
 * libraries to try first for symbols, and ends with NULL. EXTRA_PATHS may be NULL for none. */
void merge_complete_alone(struct profile *profile, char *const extra_paths[]);
