/* Converts one rank of a run, with the call that it is in, to and from a profile's JSON. */
#pragma once

#include "reporter/codec/record_json.h"
#include "reporter/model/run.h"

/* Returns RANK as a new JSON object. */
json_t *rank_encode(const struct rank *rank);

/* Decodes OBJECT, and appends the rank to RUN, whose size and program must be set. Bad values are
 * noted in DECODER. */
void rank_decode(struct decoder *decoder, const json_t *object, struct run *run);
