/* `list --json` and `site --json`: docs/user/formats.md has the fields. */
#pragma once

#include <jansson.h>

#include "reporter/analysis/cluster_stats.h"

/* The period, and how many comments were skipped. */
json_t *stats_json_heading(struct period period, const uint64_t comments[COMMENT_COUNT]);

/* The heading, and all that is not about groups. */
json_t *stats_json_totals(const struct cluster_stats *stats);

/* GROUPS has an array of struct group for each kind. */
void stats_json_print(FILE *to, const struct cluster_stats *stats, enum grouping grouping,
		      GArray *const groups[KIND_COUNT]);

/* Adds JOBS, an array of struct past_job, to HEADING. */
void stats_json_print_jobs(FILE *to, const json_t *heading, const GArray *jobs);
