/* The first lines of a report: what ran, and what is missing from the figures. The text report,
 * `top` and the HTML page all use them. A profile holds a job's runs; a run is one MPI_COMM_WORLD.
 * OUT is the text buffer in which the report is being written. */
#pragma once

#include "reporter/model/profile.h"
#include "reporter/util/text_buffer.h"

/* Returns the report's title: "Job 123", "Job 123.0" for one step, or "MPI profile" outside Slurm.
 * The function appends nothing to OUT, and the result is valid until text_buffer_finish(OUT). */
const char *overview_title(struct text_buffer *out, const struct profile *profile);

/* Appends a line with TITLE and the command of RUN, and then calls overview_describe_facts(). */
void overview_describe_run(struct text_buffer *out, const char *title, const struct run *run);

/* Appends the size, length, MPI library and start time of RUN, its programs if it has several, each
 * reason why its figures are partial, and the time for which the run was suspended by Slurm or
 * paused by MPI_Pcontrol. */
void overview_describe_facts(struct text_buffer *out, const struct run *run);

/* Appends a sentence for each kind of data that the job as a whole lacks, such as damaged files, a
 * failed node or a program that ran unmeasured. Appends nothing if no data is missing. */
void overview_describe_missing(struct text_buffer *out, const struct profile *profile);
