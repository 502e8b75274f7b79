/* The output of `show --mpip`: a report in the layout of the profiler mpiP 3.5, for the scripts
 * that parse such reports. docs/user/mpip.md says what differs from the original. */
#pragma once

#include <stdio.h>

#include "reporter/model/run.h"

/* The options from mpiP's environment variable MPIP that shape the report. */
struct mpip_settings {
	const char *text;    /* the variable's value, or NULL if it is not set */
	bool is_verbose;     /* print the report with a row for each rank; off with -c */
	bool is_concise;     /* print the report with extremes over ranks; on with -c or -v */
	bool has_detail;     /* print the tables of call sites; -d toggles it */
	bool has_full_paths; /* -n: print the directories of source files */
	bool has_decimals;   /* -e: print fixed decimals instead of significant digits */
	/* -k: how many frames of the stack tell call sites apart. The default is 1; with 0, all the
	 * calls of one MPI function count as one call site. */
	unsigned depth;
	double threshold_percent; /* -t: omit a rank's row below this percentage of its MPI time */
	char ignored[64];	  /* the options that have no effect here, as in "-y -p"; or "" */
};

/* Fills in SETTINGS from TEXT, the value of MPIP, which must outlive SETTINGS. A NULL TEXT gives
 * the defaults: the verbose report with its tables of call sites. Returns false with ERROR set if
 * -k or -t has a bad value. */
bool mpip_settings_parse(struct mpip_settings *settings, const char *text, GError **error);

/* Prints the verbose report of RUN, the concise one, or both, as SETTINGS ask. RUN is one
 * MPI_COMM_WORLD, and must have been through run_sort(). */
void mpip_print(FILE *to, const struct run *run, const struct mpip_settings *settings);
