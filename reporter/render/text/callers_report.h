/* Presents the callers of a run's costly call sites (analysis/caller_chains.h). A run is one
 * MPI_COMM_WORLD, and a call site is one MPI function as called from one location. The HTML page
 * uses the last two functions too. */
#pragma once

#include "reporter/analysis/caller_chains.h"
#include "reporter/model/run.h"
#include "reporter/util/text_buffer.h"

/* Appends the callers of the costliest call sites of the sorted RUN to the report in OUT, where
 * they tell something. */
void callers_report_describe(struct text_buffer *out, const struct run *run);

/* Returns the chains of SITE that are worth listing, as caller_chains_of() does. Unless SHOWS_ALL,
 * there are none if the site is in the user's own code and is reached in only one way. */
GArray *callers_report_chains(const struct call_site *site, bool shows_all);

/* Returns a sentence that says how to get the names or the source lines that the costliest call
 * site of RUN lacks. Returns NULL if it lacks none, or takes little time. */
const char *callers_report_advice(struct text_buffer *out, const struct run *run);
