/* The output of `show --html`: the report of one job as a single HTML page, which has no script and
 * loads no other file. This code gathers the values, and the template job.html lays them out. */
#pragma once

#include <stdio.h>

#include "reporter/model/profile.h"

/* Prints the page for PROFILE, which must have been through profile_sort(). The page has the job's
 * findings (the reasons why it lost time) and efficiency, and the details of the run (the
 * MPI_COMM_WORLD) that took the most core time. With SHOWS_ALL, the option --all, the page has the
 * details of every run, and lists every location that calls MPI. */
void job_page_print(FILE *to, const struct profile *profile, bool shows_all);
