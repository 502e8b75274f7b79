/* The output of --prometheus for `site`, `nodes` and `top`, in Prometheus's text format. Every
 * metric is a gauge. Those of past jobs cover the whole period that was asked for. */
#pragma once

#include <stdio.h>

#include "reporter/analysis/cluster_stats.h"

/* Prints the metrics of each group of jobs, and then those of STATS as a whole. GROUPS has a GArray
 * of struct group for each enum job_kind (complete, partial and so on); an array may be empty, but
 * not NULL. GROUPING says what the jobs were grouped by, and gives the name of the label that holds
 * a group's name, as in user="alice". A value that is unknown gets no line. */
void prometheus_print(FILE *to, const struct cluster_stats *stats, enum grouping grouping,
		      GArray *const groups[KIND_COUNT]);

/* Prints the metrics of VERDICTS, an array of struct node_verdict. */
void prometheus_print_nodes(FILE *to, const GArray *verdicts);

/* Prints the metrics of JOBS, an array of struct running_job. */
void prometheus_print_running(FILE *to, const GArray *jobs);
