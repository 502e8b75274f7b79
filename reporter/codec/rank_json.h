/* Converts one rank of a run (an MPI_COMM_WORLD), with the MPI call that the rank is in or was in
 * last, to and from the JSON of a job's profile. */
#pragma once

#include "reporter/codec/json_reader.h"
#include "reporter/codec/record_json.h"
#include "reporter/model/run.h"

/* Returns RANK as a new JSON object. */
json_t *rank_encode(const struct rank *rank);

/* Decodes the rest of the array that READER has entered, and appends its elements to RANKS, an
 * array of struct rank. A rank's program is NULL if it has none. A bad value is noted in DECODER,
 * and no later rank is appended. */
void ranks_decode(struct decoder *decoder, struct json_reader *reader, GArray *ranks);
