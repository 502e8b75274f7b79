/* The part of a report about the option `trace`, which records each MPI call as an event. It lists
 * the late senders: the call sites at which a receive waited because the send had not yet begun. */
#pragma once

#include "reporter/model/run.h"
#include "reporter/util/text_buffer.h"

/* Appends the table of late senders and the notes, or nothing if RUN has no trace. */
void trace_report_describe(struct text_buffer *out, const struct run *run);

/* Returns sentences that say how many events the trace has, what it lacks, and how well the nodes'
 * clocks agree. RUN must have a trace. This appends nothing to OUT, which owns the result. */
const char *trace_report_notes(struct text_buffer *out, const struct run *run);
