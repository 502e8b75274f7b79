/* The output of `site --prometheus`: the statistics of a cluster's past jobs, in Prometheus's text
 * format. Every metric is a gauge that covers the whole period that was asked for. */
#pragma once

#include <stdio.h>

#include "reporter/analysis/cluster_stats.h"

/* Prints the metrics of each group of jobs, and then those of STATS as a whole. GROUPS has a GArray
 * of struct group for each enum job_kind. GROUPING says what the jobs were grouped by, such as
 * their user, and so names the groups' label. Unknown values are left out. */
void prometheus_print(FILE *to, const struct cluster_stats *stats, enum grouping grouping,
		      GArray *const groups[KIND_COUNT]);
