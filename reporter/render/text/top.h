/* The screen of `mpi-profile top`, which shows where the ranks of a running job are and which of
 * its MPI calls take the most time at the moment. */
#pragma once

#include "reporter/model/profile.h"

/* Returns the text of one screen. NOW is the job's current profile, of which only the runs
 * (MPI_COMM_WORLDs) that are still running are shown; if there is none, the screen says so. BEFORE
 * is the profile of the previous screen, from which the rates are worked out, or NULL for the first
 * screen, which has no rates. SHOWS_ALL lifts the limits on runs and rows. The caller frees the
 * text. */
char *top_render(const struct profile *now, const struct profile *before, bool shows_all);
