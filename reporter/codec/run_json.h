/* Converts one run (one MPI_COMM_WORLD of a job) to and from the JSON of the job's profile. */
#pragma once

#include "reporter/codec/json_reader.h"
#include "reporter/codec/record_json.h"
#include "reporter/model/run.h"

/* Returns RUN as a new JSON object, which has the fields that are derived from others, such as the
 * efficiency, only if WITH_DERIVED is true. RUN must then have been through run_sort(). The
 * object's last field, "ranks", is left null, so that the caller can write the ranks one by one. */
json_t *run_encode(const struct run *run, bool with_derived);

/* Decodes the next value of READER as a run, and never returns NULL. The caller frees the result
 * with run_free(). Bad values are noted in DECODER; after one, the result is fit only to be freed.
 */
struct run *run_decode(struct decoder *decoder, struct json_reader *reader);
