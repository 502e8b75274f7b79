/* Decides from the ranks' quiet times (common/rank_progress.h) whether a run, one MPI_COMM_WORLD,
 * has stalled. docs/user/stalls.md has the rules. */
#pragma once

#include "reporter/model/profile.h"

/* Returns for how long no rank of RUN has made progress, or had when the run was killed. Returns 0
 * if that is under a second, and NAN if ranks are missing. */
double stall_of_run_s(const struct run *run);

/* Returns the same for a RUN of the running job PROFILE. If the job starts or connects processes
 * through MPI, one run may be waiting for another, so that all of them must have stalled. */
double stall_in_job_s(const struct profile *profile, const struct run *run);

/* Returns why RUN must not be cancelled yet, as a clause, although it has stalled for STALLED_S.
 * Returns NULL if it may be. */
const char *stall_reason_to_wait(const struct run *run, double stalled_s);

/* Returns ranks of RUN of which each is in a call that waits for the next, and the last for the
 * first, as an array of uint32_t that the caller unrefs. Returns NULL if there is no such cycle.
 * RUN must have been through run_sort(). */
GArray *stall_find_cycle(const struct run *run);
