/* The prose in the output of `mpi-profile site`, which adds up the past jobs of a cluster. The
 * tables that follow the prose are printed through render/columns.h. */
#pragma once

#include <stdio.h>

#include "reporter/analysis/cluster_stats.h"

/* Prints the opening lines: the period, how much of the core time was profiled, how much was lost
 * in MPI and why, and the MPI libraries that were used. */
void cluster_text_print_totals(FILE *to, const struct cluster_stats *stats);

/* Returns the title for a table of the jobs of KIND, such as "Complete profiles". The string is
 * static. */
const char *cluster_text_kind_title(enum job_kind kind);

/* Returns a clause that says how many jobs were skipped, or NULL if none was. A job is skipped if
 * its comment in Slurm's accounting holds other text than a valid summary, which is our one line
 * about the job's use of MPI. COMMENTS counts the jobs by enum comment. The caller frees the clause
 * with g_free(). */
char *cluster_text_skipped(const uint64_t comments[COMMENT_COUNT]);

/* Returns in words what the VERDICTS on all nodes, from JOB_COUNT jobs, come to. IS_THIN says
 * whether there were too few jobs for any. The caller frees the text. */
char *cluster_text_node_verdict(const GArray *verdicts, uint64_t job_count, bool *is_thin);

/* Explains the table of `nodes`. */
#define NODES_LEGEND                                                                               \
	"The slowdown is how many times as long a node's ranks worked as those of their job's "    \
	"median node. The counts are of the jobs since the trouble began: in how many the node "   \
	"was among the slow ones, in how many a healthy node would be by chance, and of how many " \
	"users and programs those jobs were."
