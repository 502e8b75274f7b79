/* Converts call sites, with their stacks, statistics and histograms, to and from a profile's JSON.
 *
 * Each encoder returns a new JSON value. Each decoder notes bad values in DECODER, and returns a
 * result that is safe to free even then. */
#pragma once

#include "reporter/codec/record_json.h"
#include "reporter/model/run.h"

/* Encodes the call sites of RUN as an array. */
json_t *sites_encode(const struct run *run);

/* Decodes one element of that array. The caller frees it with site_free(). */
struct call_site *site_decode(struct decoder *decoder, const json_t *object);

/* Encodes the totals of RUN for each MPI function as an array. */
json_t *functions_encode(const struct run *run);

/* Encodes a histogram of message sizes as an array of its classes that are not empty. */
json_t *sizes_encode(const struct sizes *sizes);

/* Decodes an array of source locations to a call stack. Returns NULL if LIST is NULL. */
GArray *stack_decode(struct decoder *decoder, const json_t *list);
