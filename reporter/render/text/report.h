/* The text report of a job, which `mpi-profile show` and `run` print. The other files of this
 * folder write some of its parts. */
#pragma once

#include "reporter/model/profile.h"

/* Returns the report of PROFILE, which must have been through profile_sort(). Apart from the
 * findings, it fits on one screen, unless SHOWS_ALL (the option --all) asks for every run, function
 * and call site. The caller frees it. */
char *report_render(const struct profile *profile, bool shows_all);
