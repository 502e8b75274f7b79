/* Converts one run (one MPI_COMM_WORLD of a job) to and from a profile's JSON. */
#pragma once

#include "reporter/codec/record_json.h"
#include "reporter/model/run.h"

/* Returns RUN as a new JSON object, with the fields that are derived from others if WITH_DERIVED is
 * true. Its last field, "ranks", is left null, so that the caller can write the ranks one by one.
 */
json_t *run_encode(const struct run *run, bool with_derived);

/* Decodes the whole run, with its ranks. Bad values are noted in DECODER. The caller frees the
 * result with run_free(), and must not use it otherwise if there was a bad value. */
struct run *run_decode(struct decoder *decoder, const json_t *object);
