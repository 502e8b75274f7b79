/* Reads the kernel's counters for a rank's process (struct rank_counters in rank_usage.h). A rank
 * does so for itself, and the watcher for the ranks of its user. No memory is allocated. */
#pragma once

#include <stdbool.h>

#include "common/rank_usage.h"

/* The name of our own thread under the job option `sample`, which is not counted as the rank's. */
#define SAMPLER_THREAD_NAME "mpi-profile"

/* Sets all of COUNTERS but at_ticks, for the process PID whose main thread is MAIN_TID. PID is 0
 * for the calling process. Returns false if there is no such process.
 *
 * START is the reading from when MPI started, which was ELAPSED_NS ago. It serves to count the
 * threads that have really run since. For that first reading itself, START is NULL. */
bool process_counters_read(uint32_t pid, uint32_t main_tid, const struct rank_counters *start,
			   uint64_t elapsed_ns, struct rank_counters *counters);
