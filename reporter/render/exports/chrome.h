/* The output of `show --timeline`: the MPI calls of a run (one MPI_COMM_WORLD) that was recorded
 * with the job option `trace`, as JSON in Chrome's Trace Event Format, which the viewer Perfetto
 * reads. Each rank is shown as a process, each MPI call as a slice, and each message as an arrow
 * from its send to its receive. */
#pragma once

#include <stdio.h>

#include "reporter/analysis/trace/aligned_trace.h"

/* Prints a whole JSON document with the selected ranks' calls that overlap the selected time.
 * Returns the number of calls printed; the document is valid even if that is 0. The `trace` of RUN
 * must not be NULL, and RUN must have been through run_sort(). */
uint64_t chrome_print(FILE *to, const struct run *run, struct trace_selection selection);
