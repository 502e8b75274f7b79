/* The prose in the output of `mpi-profile site`, which adds up the past jobs of a cluster. The
 * tables that follow the prose are printed through render/columns.h. */
#pragma once

#include <stdio.h>

#include "reporter/analysis/cluster_stats.h"

/* Prints the opening lines: the period, how much of the core time was profiled, how much was lost
 * in MPI and why, and the MPI libraries that were used. */
void cluster_text_print_totals(FILE *to, const struct cluster_stats *stats);

/* Returns the title for a table of the jobs of KIND, such as "Complete profiles". It is static. */
const char *cluster_text_kind_title(enum job_kind kind);

/* Returns a clause that says how many jobs had a comment in accounting that is not a valid summary
 * of ours, or NULL if none had. COMMENTS counts the jobs by enum comment. The caller frees it. */
char *cluster_text_skipped(const uint64_t comments[COMMENT_COUNT]);
