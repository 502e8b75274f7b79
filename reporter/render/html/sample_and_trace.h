/* Computes the values for the template sample_and_trace.html, the part of `show --html` about the
 * options `sample` (samples of call stacks) and `trace` (an event for each MPI call).
 *
 * RUN is one MPI_COMM_WORLD of the job. SHOWS_ALL, the option --all, makes the tables longer. */
#pragma once

#include <jansson.h>

#include "reporter/model/run.h"

/* Returns a new object with the flame graph of RUN and its tables of the functions and lines with
 * the most CPU time, or JSON's null if RUN has no samples. */
json_t *sample_values(const struct run *run, bool shows_all);

/* Returns a new object with the source locations at which receives of RUN waited for a send that
 * had not yet begun, or JSON's null if RUN has no trace. */
json_t *trace_values(const struct run *run, bool shows_all);
