/* `site`, for people. */
#pragma once

#include <stdio.h>

#include "reporter/analysis/cluster_stats.h"

/* The period, the coverage, what was lost and why, and the libraries. */
void stats_text_print_totals(FILE *to, const struct cluster_stats *stats);

/* What sets the jobs of KIND apart. */
const char *stats_text_kind(enum job_kind kind);

/* How many comments were skipped, or NULL if none. The caller frees it. */
char *stats_text_skipped(const uint64_t comments[COMMENT_COUNT]);
