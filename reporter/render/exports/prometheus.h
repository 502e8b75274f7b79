/* `site --prometheus`. Every metric is a gauge over the period. */
#pragma once

#include <stdio.h>

#include "reporter/analysis/cluster_stats.h"

/* GROUPS has an array of struct group for each kind. */
void prometheus_print(FILE *to, const struct cluster_stats *stats, enum grouping grouping,
		      GArray *const groups[KIND_COUNT]);
