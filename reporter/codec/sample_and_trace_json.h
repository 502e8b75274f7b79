/* Converts what the job options `sample` and `trace` add to a run to and from a profile's JSON: the
 * code addresses, the stack samples and their hot spots, the traced events and the late senders. */
#pragma once

#include "reporter/codec/record_json.h"
#include "reporter/model/run.h"

/* Sets those fields in OBJECT, which is the JSON of RUN. WITH_DERIVED is as for record_encode(). */
void sample_and_trace_encode(json_t *object, const struct run *run, bool with_derived);

/* Reads those fields from OBJECT, the JSON of a run, into RUN. Bad values are noted in DECODER. */
void sample_and_trace_decode(struct decoder *decoder, const json_t *object, struct run *run);
