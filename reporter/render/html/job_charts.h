/* Computes the charts of one run (one MPI_COMM_WORLD) for the page of `show --html`. Each function
 * returns a new JSON value, from which the template run.html draws the chart. Neighbouring ranks
 * are grouped, so that no chart grows with the size of the run.
 *
 * RUN must have been through run_sort(). */
#pragma once

#include <jansson.h>

#include "reporter/model/run.h"

/* Returns the chart of each rank's time inside and outside MPI. */
json_t *job_chart_of_ranks(const struct run *run);

/* Returns the heat map of the bytes that each rank, or in a large run each node, has sent to each
 * other, with a list of the heaviest pairs. The value is JSON's null if the traffic of RUN is
 * unknown; a run without messages gets an empty map. */
json_t *job_chart_of_matrix(const struct run *run);

/* Returns the chart of the share of time in MPI as the run went on, or JSON's null if that was not
 * recorded. */
json_t *job_chart_of_time(const struct run *run);

/* Returns an array with a histogram of message sizes for each class of calls (point-to-point,
 * collective, one-sided and file) that has moved any bytes. The array is empty if none has. */
json_t *job_charts_of_sizes(const struct run *run);
