/* The text report of a job, which `mpi-profile show` and `mpi-profile run` print. The other files
 * of this folder write some of its parts. */
#pragma once

#include "reporter/model/profile.h"

/* Returns the report of PROFILE, which must have been through profile_sort(). Apart from the
 * findings (the reasons why the job lost time), the report fits on one screen. SHOWS_ALL, the
 * option --all, lifts that limit, and lists every run (MPI_COMM_WORLD), every MPI function and
 * every location that calls one. The caller frees the text with g_free(). */
char *report_render(const struct profile *profile, bool shows_all);
