/* Converts call sites, with their stacks, statistics and histograms, to and from the JSON of a
 * job's profile. A call site is one MPI function as called from one source location, and a run is
 * one MPI_COMM_WORLD.
 *
 * Each encoder returns a new JSON value. Each decoder notes bad values in DECODER, and returns a
 * result that is safe to free even then. */
#pragma once

#include "reporter/codec/record_json.h"
#include "reporter/model/run.h"

/* Encodes the call sites of RUN as an array. */
json_t *sites_encode(const struct run *run, bool with_derived);

/* Decodes one element of an array from sites_encode(), and never returns NULL. The caller frees the
 * call site with site_free(). */
struct call_site *site_decode(struct decoder *decoder, const json_t *object);

/* Encodes the totals of RUN for each MPI function as an array. */
json_t *functions_encode(const struct run *run);

/* Encodes a histogram of message sizes as an array with {"min_bytes", "count"} for each size class
 * that is not empty. Calls of unknown size come last, with a null "min_bytes". */
json_t *sizes_encode(const struct sizes *sizes);

/* Decodes LIST, an array of source locations, to a GArray of struct location, which the caller
 * unrefs. Returns NULL if LIST is NULL. It also returns NULL, and notes a bad value, if LIST is
 * empty or no array. */
GArray *stack_decode(struct decoder *decoder, const json_t *list);
