/* The part of a report about the option `sample`, which samples the call stacks of all threads. A
 * hot spot is a function or a source line, with the CPU time that was sampled in it and not in its
 * callees. A run is one MPI_COMM_WORLD of the job. The HTML page uses all but
 * sample_report_describe() too. */
#pragma once

#include "reporter/model/hot_spots.h"
#include "reporter/model/run.h"
#include "reporter/util/text_buffer.h"

/* The note for a run whose samples and trace were dropped to limit the size of the profile. */
#define SAMPLES_AND_TRACE_DROPPED "Its samples and trace were dropped: the job has had too many."

/* Appends to the report in OUT the hot functions and lines outside MPI, the hot functions inside
 * each MPI function, and the result of sample_report_notes(). For a RUN without samples it appends
 * nothing, or SAMPLES_AND_TRACE_DROPPED if they were dropped. */
void sample_report_describe(struct text_buffer *out, const struct run *run);

/* Returns sentences that say how much was sampled and what limits the figures, such as missing
 * symbols. The caller frees the result. */
char *sample_report_notes(const struct stacks *stacks);

/* Returns the name of the function of SPOT, cut to WIDTH characters. If the name is not known, the
 * result is "(no symbol)", or "(unknown code)" if the module is not known either. The caller frees
 * the result. */
char *format_hot_spot(const struct hot_spot *spot, long width);

/* Returns a new GArray with one struct hot_spot for each MPI function, in descending order of time.
 * Only two members are meaningful: `inside` names the function, and `seconds` is all the time that
 * was sampled within that function. The caller unrefs the array. */
GArray *sample_report_by_mpi_function(const struct stacks *stacks);
