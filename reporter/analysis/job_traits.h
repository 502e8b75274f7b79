/* What a job's summary says so that the job can be held against others, by `mpi-profile history`
 * and `mpi-profile nodes`. past_job.h has the structs. A rank's "work" is its time outside MPI. */
#pragma once

#include "reporter/analysis/past_job.h"

/* Returns the fingerprint of PROFILE, which must have a run. */
struct fingerprint fingerprint_of(const struct profile *profile);

/* Compares the nodes of PROFILE by the work of the median rank that each has in the costliest run.
 * Rank 0 is left out, since it often has more to do. Nothing is compared unless that run is
 * complete, has used all the job's nodes, and has worked long enough. PROFILE must have been
 * through profile_sort(), and must have a run. */
struct node_comparison node_comparison_of(const struct profile *profile);
