/* The output of `mpi-profile history` for people. */
#pragma once

#include "reporter/analysis/job_history.h"
#include "reporter/util/text_buffer.h"

/* Says by what jobs are taken to be alike. */
#define HISTORY_METHOD                                                                             \
	"Runs are compared only if they have the same program, ranks, CPUs and arguments, and "    \
	"MPI calls and bytes within 2%. They then share a letter under Input. The contents of "    \
	"input files are not seen."

/* Returns a table for each program and size in the compared HISTORY, with its latest ROW_LIMIT
 * jobs, or all if that is 0, and a paragraph on each of those that was slower. The caller frees the
 * text. */
char *history_text(const struct job_history *history, unsigned row_limit);

/* The HTML page has these too. They return temporary strings of OUT: the heading of the COUNT jobs
 * of one program and size, of which JOB is one, and the paragraph on an ENTRY that was slower. */
const char *history_series_title(struct text_buffer *out, const struct past_job *job,
				 unsigned count);
const char *history_explanation(struct text_buffer *out, const struct history_entry *entry);
