/* The output of `show --timeline`: a run that was recorded with the option `trace`, as JSON in
 * Chrome's Trace Event Format, which the viewer Perfetto reads. Each rank is shown as a process,
 * each MPI call as a slice, and each message as an arrow from its send to its receive. */
#pragma once

#include <stdio.h>

#include "reporter/model/run.h"

/* The part of a trace that is to be printed. */
struct chrome_selection {
	const GArray *ranks; /* a set of ranks as in util/ranges.h, or NULL for all ranks */
	double from_s, to_s; /* in seconds since the first rank began; to_s may be INFINITY */
};

/* Prints a whole JSON document with the selected ranks' calls that overlap the selected time.
 * Returns the number of calls printed. RUN must have a trace, and have been through run_sort(). */
uint64_t chrome_print(FILE *to, const struct run *run, struct chrome_selection selection);
