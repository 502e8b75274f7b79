/* The part of a report that gives each region its own figures, for the job option `regions`. */
#pragma once

#include "reporter/model/run.h"
#include "reporter/util/text_buffer.h"

/* Appends the table of RUN's regions to OUT, the longest first. With `shows_all`, it also lists the
 * MPI functions of each. Appends nothing if RUN has no regions. */
void regions_report_describe(struct text_buffer *out, const struct run *run);

/* Appends the notes beneath a table that has the LISTED regions of RUN, from regions_by_time(). */
void regions_report_explain(struct text_buffer *out, const struct run *run, const GArray *listed);
