/* The output of `show --html`: the report of one job as a single HTML page, which loads no other
 * file. This code gathers the values, and the template job.html lays them out. */
#pragma once

#include <stdio.h>

#include "reporter/analysis/trace/aligned_trace.h"
#include "reporter/model/profile.h"

struct job_page_options {
	/* --all: every run (MPI_COMM_WORLD) gets its details, not only the costliest and those with
	 * a finding. */
	bool shows_all;
	bool shows_source;		  /* --source: call sites get their lines of source */
	struct trace_selection selection; /* for the timelines */
};

/* Prints the page for PROFILE, which must have been through profile_sort(). */
void job_page_print(FILE *to, const struct profile *profile,
		    const struct job_page_options *options);
