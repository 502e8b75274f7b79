/* The output of `mpi-profile history` for people. */
#pragma once

#include "reporter/analysis/job_history.h"

/* Says by what jobs are taken to be alike. */
#define HISTORY_METHOD                                                                             \
	"Runs are compared only if they have the same program, ranks, CPUs and arguments, and "    \
	"MPI calls and bytes within 2%. They then share a letter under Input. The contents of "    \
	"input files are not seen."

/* Returns a table for each program and size in the compared HISTORY, with its latest ROW_LIMIT
 * jobs, or all if that is 0, and a paragraph on each of those that was slower. The caller frees the
 * text. */
char *history_text(const struct job_history *history, unsigned row_limit);
