/* Converts one rank of a run (an MPI_COMM_WORLD), with the MPI call that the rank is in or was in
 * last, to and from the JSON of a job's profile. */
#pragma once

#include "reporter/codec/record_json.h"
#include "reporter/model/run.h"

/* Returns RANK as a new JSON object. */
json_t *rank_encode(const struct rank *rank);

/* Decodes OBJECT, and appends the rank to RANKS, an array of struct rank. Its program is NULL if
 * OBJECT has none. Bad values are noted in DECODER, and the rank is appended even then. */
void rank_decode(struct decoder *decoder, const json_t *object, GArray *ranks);
