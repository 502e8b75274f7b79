/* `site --html` and `list --html`: pages without a script or any other file. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "reporter/analysis/cluster_stats.h"

/* REVIEW has all the groupings; FIRST gets the first table. Each has TOP rows: all if that is 0,
 * and a few if it is negative. */
void stats_page_print(FILE *to, const struct cluster_stats *stats, enum grouping first, int top);

/* HEADING is from stats_json_heading(), and JOBS an array of struct past_job. */
void stats_page_print_jobs(FILE *to, json_t *heading, const GArray *jobs);
