/* The part of a report that says where the ranks of a run (one MPI_COMM_WORLD) are, or were when
 * the run ended. This part is what a user reads about a job that hangs, crashed or was killed.
 * analysis/rank_states.h groups the ranks, and this file puts the groups into words. */
#pragma once

#include "reporter/model/run.h"
#include "reporter/util/text_buffer.h"

/* Appends to the report in OUT a line for each group of ranks in the same state (in a call,
 * polling, outside MPI and so on), the most suspect first, with the ranks that they wait for.
 * Unless OUT has `shows_all` (the option --all), only a few groups are listed. Appends nothing if
 * all the ranks that left data have finished. RUN must have been through run_sort(). */
void rank_states_describe(struct text_buffer *out, const struct run *run);
