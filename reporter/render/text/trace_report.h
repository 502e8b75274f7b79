/* The part of a report about the option `trace`, which records each MPI call as an event. It lists
 * the late senders: the source locations at which a receive waited because the send had not yet
 * begun. RUN is one MPI_COMM_WORLD of the job. */
#pragma once

#include "reporter/model/run.h"
#include "reporter/util/text_buffer.h"

/* Appends to the report in OUT the table of late senders and the result of trace_report_notes().
 * Appends nothing if RUN has no trace. */
void trace_report_describe(struct text_buffer *out, const struct run *run);

/* Returns sentences that say how many events the trace has, what it lacks, and how well the nodes'
 * clocks agree. RUN must have a trace. This appends nothing to OUT, which owns the result until
 * text_buffer_finish(). */
const char *trace_report_notes(struct text_buffer *out, const struct run *run);
