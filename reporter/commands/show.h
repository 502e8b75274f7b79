/* Connects `mpi-profile show` with the output formats that have a source file of their own. The
 * table of all formats is in show.c. */
#pragma once

#include "reporter/analysis/trace/aligned_trace.h"
#include "reporter/model/profile.h"

/* Holds what the user has asked for, apart from the format. A string is as the user typed it, or
 * NULL if it was not given. */
struct show_request {
	bool everything;		  /* --all: shorten nothing */
	const char *mpip;		  /* the variable MPIP, with mpiP's options for --mpip */
	bool source;			  /* --source, for --html */
	const char *run;		  /* --run, for --timeline */
	struct trace_selection selection; /* for both of those */
};

/* Sets SELECTION from the options --ranks, --from and --to, each of which may be NULL. The caller
 * unrefs *RANGES, to which the selection points, even if this returns false with ERROR set. */
bool show_parse_selection(const char *ranks, const char *from, const char *to,
			  struct trace_selection *selection, GArray **ranges, GError **error);

/* Prints the trace of one run (MPI_COMM_WORLD) of PROFILE on standard output, as JSON for Perfetto.
 * A trace is the record of single calls that the job option `trace` keeps. PROFILE must have been
 * through profile_sort(). REQUEST may name the run by its number, from 1. Otherwise this function
 * takes, of the runs that have a trace, the one with the most core time.
 *
 * Returns false with ERROR set if --run is malformed, or, with REPORTER_ERROR_NO_PROFILE, if
 * the run has no trace. If the options select no call, that is noted on standard error, and is no
 * failure. */
bool show_timeline(const struct profile *profile, const struct show_request *request,
		   GError **error);
