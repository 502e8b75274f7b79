/* What a report says of samples and of a trace. */
#pragma once

#include "reporter/model/hot_spots.h"
#include "reporter/model/run.h"
#include "reporter/util/text_buffer.h"

#define SAMPLES_AND_TRACE_DROPPED "Its samples and trace were dropped: the job has had too many."

/* The tables and their notes, or nothing for a run that has neither. */
void sample_and_trace_describe(struct text_buffer *out, const struct run *run);

/* What limits the figures, in sentences. */
const char *sample_notes(struct text_buffer *out, const struct run *run);
const char *trace_notes(struct text_buffer *out, const struct run *run);

/* The function, or what is known of code without a symbol. */
const char *hot_spot_name(struct text_buffer *out, const struct hot_spot *spot, long width);

/* One spot for each MPI function, with all the time inside it, by falling time. */
GArray *hot_spots_by_mpi_function(const struct stacks *stacks);
