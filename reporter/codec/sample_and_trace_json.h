/* Converts the data of the job options `sample` and `trace` to and from the JSON of a run (one
 * MPI_COMM_WORLD). `sample` gives samples of call stacks, and the functions and lines with the most
 * CPU time. `trace` gives an event for each MPI call, and the time lost to late senders. Both refer
 * to one table of code addresses. */
#pragma once

#include "reporter/codec/record_json.h"
#include "reporter/model/run.h"

/* Sets the fields of both options in OBJECT, which is the JSON of RUN. Those of an option that RUN
 * lacks are left as they are. WITH_DERIVED adds the totals that follow from the other fields. */
void sample_and_trace_encode(json_t *object, const struct run *run, bool with_derived);

/* Reads the fields of both options from OBJECT, the JSON of a run, into RUN. RUN's `stacks` or
 * `trace` stays NULL if OBJECT has no such data. Bad values are noted in DECODER. */
void sample_and_trace_decode(struct decoder *decoder, const json_t *object, struct run *run);
