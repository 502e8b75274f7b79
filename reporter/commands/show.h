/* Connects `mpi-profile show` with the output formats that have a source file of their own. The
 * table of all formats is in show.c. */
#pragma once

#include "reporter/model/profile.h"

/* Holds what the user has asked for, apart from the format. A string is as the user typed it, or
 * NULL if it was not given. */
struct show_request {
	bool everything;		     /* --all */
	const char *mpip;		     /* the environment variable MPIP */
	const char *ranks, *from, *to, *run; /* the options of these names, for --timeline */
};

/* Prints the trace of one run of PROFILE, which must be sorted, as Perfetto reads it. Unless
 * REQUEST names a run, it takes the costliest run that has a trace. Returns false with ERROR set if
 * an option is malformed, or, with REPORTER_ERROR_NO_PROFILE, if there is no trace. */
bool show_timeline(const struct profile *profile, const struct show_request *request,
		   GError **error);
