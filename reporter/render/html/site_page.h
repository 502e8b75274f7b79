/* The output of `site --html`, which adds up a cluster's past jobs on a single HTML page. This code
 * gathers the values, and the template site.html lays them out. */
#pragma once

#include <stdio.h>

#include "reporter/analysis/cluster_stats.h"
#include "reporter/analysis/node_health.h"

/* Prints the page, which ranks users, accounts, programs and partitions by the core time that they
 * wasted. STATS must have ALL_GROUPINGS_IN_DETAIL, and HEALTH must have been given the same jobs.
 * The table for the grouping FIRST comes first. Each table has at most TOP rows: 0 means all rows,
 * and -1 a default number. */
void site_page_print(FILE *to, const struct cluster_stats *stats, struct node_health *health,
		     enum grouping first, int top);
