/* The output of `list --json`, which has a cluster's past jobs, and of `site --json`, which adds
 * them up by group, such as by user. docs/user/formats.md describes the keys. The HTML pages of
 * both commands are filled from some of the same objects. */
#pragma once

#include <jansson.h>

#include "reporter/analysis/cluster_stats.h"
#include "reporter/render/columns.h"

/* Returns a new object with the members that both documents have: the PERIOD, and how many jobs
 * were skipped. A job is skipped if its comment in Slurm's accounting holds other text than a valid
 * summary, which is our one line about the job's use of MPI. COMMENTS counts the jobs by enum
 * comment. */
json_t *cluster_json_heading(struct period period, const uint64_t comments[COMMENT_COUNT]);

/* Returns a new object with the members of cluster_json_heading() and all the figures that do not
 * depend on a grouping: the share of the core time that was profiled, the MPI libraries, the
 * totals, and the jobs that lost most core time. */
json_t *cluster_json_totals(const struct cluster_stats *stats);

/* Prints the document of `site --json`. GROUPS has a GArray of struct group for each enum job_kind
 * (complete, partial and so on); an array may be empty, but not NULL. GROUPING says what the jobs
 * were grouped by. */
void cluster_json_print(FILE *to, const struct cluster_stats *stats, enum grouping grouping,
			GArray *const groups[KIND_COUNT]);

/* Prints a document with the members of HEADING, which stays the caller's, and then ROWS under KEY,
 * as `list --json` does. */
void cluster_json_print_rows(FILE *to, const json_t *heading, const char *key,
			     const struct column columns[], const GArray *rows);
