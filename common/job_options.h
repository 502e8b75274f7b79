/* The profiling options of a job: the list that a user gives to --mpi-profile-opts or to
 * `mpi-profile run --opts`, such as "depth=4,trace".
 *
 * Our SPANK plugin and `run` check the list and bring it into a canonical form. The interposer, our
 * library in each rank, then only has to search that form for the names below. */
#pragma once

#include <stdbool.h>

#include "common/error_text.h"

#define JOB_OPTION_DEPTH "depth="    /* tell call sites apart by this many frames of the stack */
#define JOB_OPTION_PAUSED "paused"   /* record nothing until the program calls MPI_Pcontrol */
#define JOB_OPTION_SAMPLE "sample"   /* sample the call stacks of all threads */
#define JOB_OPTION_TRACE "trace"     /* record each MPI call as an event */
#define JOB_OPTION_REGIONS "regions" /* MPI_Pcontrol names the program's phases */
#define JOB_OPTION_REPORT "report"   /* append the report to the job's output */
#define JOB_OPTION_CANCEL "cancel"   /* end a run that has stalled */
/* Tell of a run that has made no progress for so long. The canonical time is in milliseconds. */
#define JOB_OPTION_STALL "stall="
/* The options that an administrator can forbid with DenyOptions. */
#define JOB_OPTIONS_COSTLY "depth,sample,trace"

enum {
	JOB_OPTIONS_BYTES = 96 /* enough for any list in canonical form, with its NUL */
};

/* Checks the user's LIST, and writes it to OPTIONS in canonical form: in lower case, in a fixed
 * order and without spaces. For example, "Trace, depth=4" gives "depth=4,trace", and an empty LIST
 * gives "". The options `stall` and `cancel` without a time take USUAL_STALL_S, the config's
 * StallTime, and are refused if that is 0. Returns 0, or -1 with an ERROR that names the cause;
 * OPTIONS is then unchanged. */
int job_options_parse(const char *list, double usual_stall_s, char options[JOB_OPTIONS_BYTES],
		      struct error_text *error);

/* Parses TEXT as the time after which a run counts as stalled. Returns 0, or -1 with an ERROR that
 * refers to the setting as NAME. */
int job_options_parse_stall(const char *name, const char *text, double *stall_s,
			    struct error_text *error);

/* Takes the options that are named in DENIED, the value of DenyOptions, out of OPTIONS, and writes
 * them to REMOVED, which is "" if there were none. OPTIONS must be in canonical form, and both
 * results are. */
void job_options_deny(char options[JOB_OPTIONS_BYTES], const char *denied,
		      char removed[JOB_OPTIONS_BYTES]);
