/* The screen of `mpi-profile top`, which shows where the ranks of a running job are and which of
 * its MPI calls take the most time at the moment. */
#pragma once

#include "reporter/analysis/running_job.h"
#include "reporter/model/profile.h"

/* Returns the text of one screen. NOW is the job's current profile, of which only the runs
 * (MPI_COMM_WORLDs) that are still running are shown; if there is none, the screen says so. BEFORE
 * is the profile of the previous screen, from which the rates are worked out, or NULL for the first
 * screen, which has no rates. SHOWS_ALL lifts the limits on runs and rows, and that of 80 columns.
 * The caller frees the text. */
char *top_render(const struct profile *now, const struct profile *before, bool shows_all);

/* Returns the part of that screen which says where the ranks of RUN are, and for whom they wait,
 * with long lines left whole. The caller frees the text. */
char *top_render_diagnosis(const struct profile *now, const struct run *run);

/* Returns the screen without a job, which lists JOBS, an array of struct running_job. The caller
 * frees the text. */
char *top_render_jobs(const GArray *jobs);
