/* Works out how much of each call site's time is waiting for other ranks, and what has caused that
 * waiting. A call site is one MPI function as called from one location. docs/developer/internals.md
 * describes the method under "Waiting". */
#pragma once

#include "reporter/analysis/waiting/call_sample.h"

/* Estimates the waiting at each call site of RUN (one MPI_COMM_WORLD), which must be sorted. The
 * estimate goes into the site's `stats`, from which call_stats_wait_s() reads it, and into its
 * `waiting` and `previous`. It stays unknown where the evidence is too thin.
 *
 * The evidence is TRACE, unless that is NULL; then the sketches of the synchronizing collectives;
 * and then the run's call logs. The last two are freed, so no more ranks should be merged into RUN
 * afterwards. */
void waiting_estimate(struct run *run, struct call_sample *trace);
