/* The output of `site --html`, which adds up a cluster's past jobs, and of `list --html`, which
 * lists them. Each is a single HTML page that has no script and loads no other file. This code
 * gathers the values, and the templates site.html and list.html lay them out. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "reporter/analysis/cluster_stats.h"

/* Prints the page of `site`, which ranks users, accounts, programs and partitions by the core time
 * that they lost. STATS must come from a cluster_stats_new() that was given every grouping. The
 * table for the grouping FIRST comes first. Each table has at most TOP rows: 0 means all rows, and
 * -1 a default number. */
void cluster_page_print(FILE *to, const struct cluster_stats *stats, enum grouping first, int top);

/* Prints the page of `list`. HEADING is from cluster_json_heading(), and stays the caller's. JOBS
 * is a GArray of struct past_job. */
void cluster_page_print_jobs(FILE *to, json_t *heading, const GArray *jobs);

/* Prints the page of `nodes --html`. HEADING is as above, VERDICT is its one sentence, and SUSPECTS
 * is a GArray of struct node_verdict. */
void cluster_page_print_nodes(FILE *to, json_t *heading, const char *verdict,
			      const GArray *suspects);
