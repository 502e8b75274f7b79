/* `show --mpip` prints a report of one run (one MPI_COMM_WORLD) in the layout of the profiler mpiP.
 * This is what its two source files share. report.c prints the report's header and the ranks, and
 * decides the order of the tables. site_tables.c prints the statistics of the call sites; a call
 * site is one MPI function called from one source location. Other code includes only mpip.h. */
#pragma once

#include "reporter/render/mpip/mpip.h"

/* A call site, with the name and the number by which mpiP's tables refer to it. */
struct numbered_site {
	const struct call_site *site;
	const char *name; /* of the MPI function, without "MPI_" and without spaces; never freed */
	unsigned id;	  /* counted from 1 */
};

/* A report that is being printed. */
struct report {
	FILE *to;
	const struct run *run;
	const struct mpip_settings *settings;
	/* An array of struct numbered_site, in descending order of time. Call sites whose stacks
	 * agree up to the depth in the settings have been added together. MPI_Init and MPI_Finalize
	 * are left out. */
	GArray *sites;
	double app_s, mpi_s; /* the elapsed time and the time in MPI, each summed over ranks */
};

/* Returns a pointer to the struct numbered_site at INDEX. */
#define report_site(report, index) (&g_array_index((report)->sites, struct numbered_site, index))

/* Returns the time that RANK has spent in MPI. As in mpiP, the calls of all its threads count. */
static inline double report_mpi_s(const struct rank *rank)
{
	return rank->mpi_s + rank->other_threads_s;
}

/* Returns PART as a percentage of WHOLE, or 0 if WHOLE is not positive. */
static inline double report_percent(double part, double whole)
{
	return whole > 0 ? 100 * part / whole : 0;
}

/* Prints a table's title, formatted as by printf(), between mpiP's lines of dashes. */
void report_heading(const struct report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prints a space, and then VALUE in a field of WIDTH characters. DIGITS is the number of
 * significant digits or, with mpiP's option -e, of decimals. */
void report_number(const struct report *report, int width, int digits, double value);

/* Prints the "Aggregate" tables, which have the top twenty call sites by time and by bytes. */
void site_tables_print_top(const struct report *report);

/* Prints the verbose report's tables of time and bytes, with a row for each call site and rank, and
 * one for all ranks. A run too large for per-rank statistics gets only the latter. */
void site_tables_print_verbose(const struct report *report);

/* Prints the concise report's tables of time and bytes, with one row for each call site that gives
 * the maximum, mean and minimum over ranks. */
void site_tables_print_concise(const struct report *report);
