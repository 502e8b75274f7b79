/* Connects `mpi-profile show` with the output formats that have a source file of their own. The
 * table of all formats is in show.c. */
#pragma once

#include "reporter/model/profile.h"

/* Holds what the user has asked for, apart from the format. A string is as the user typed it, or
 * NULL if it was not given. */
struct show_request {
	bool everything;		     /* --all: shorten nothing */
	const char *mpip;		     /* the variable MPIP, with mpiP's options for --mpip */
	const char *ranks, *from, *to, *run; /* the options of these names, for --timeline */
};

/* Prints the trace of one run (MPI_COMM_WORLD) of PROFILE on standard output, as JSON for Perfetto.
 * A trace is the record of single calls that the job option `trace` keeps. PROFILE must have been
 * through profile_sort(). REQUEST may name the run by its number, from 1. Otherwise this function
 * takes, of the runs that have a trace, the one with the most core time.
 *
 * Returns false with ERROR set if an option is malformed, or, with REPORTER_ERROR_NO_PROFILE, if
 * the run has no trace. If the options select no call, that is noted on standard error, and is no
 * failure. */
bool show_timeline(const struct profile *profile, const struct show_request *request,
		   GError **error);
