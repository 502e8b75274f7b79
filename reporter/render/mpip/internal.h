/* What the sections of an mpiP report share. */
#pragma once

#include "reporter/render/mpip/mpip.h"

/* Each has tables of its own. */
enum payload {
	PAYLOAD_SENT,
	PAYLOAD_IO,
	PAYLOAD_RMA,
	PAYLOAD_COUNT
};

struct numbered_site {
	const struct call_site *site;
	char *name; /* as one word, without "MPI_" */
	unsigned id;
};

struct report {
	FILE *to;
	const struct run *run;
	const struct mpip_settings *settings;
	GArray *sites; /* of struct numbered_site, by falling time, and joined to the depth asked
			  for */
	double app_s, mpi_s;
};

#define report_site(report, index) (&g_array_index((report)->sites, struct numbered_site, index))

/* As with mpiP, the calls of all threads count. */
static inline double report_mpi_s(const struct rank *rank)
{
	return rank->mpi_s + rank->other_threads_s;
}

static inline double report_percent(double part, double whole)
{
	return whole > 0 ? 100 * part / whole : 0;
}

void report_heading(const struct report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A space, and VALUE in WIDTH with so many DIGITS. */
void report_number(const struct report *report, int width, int digits, double value);

/* In statistics.c. */
void report_aggregates(const struct report *report);
void report_ranks_of_sites(const struct report *report);
void report_spreads_of_sites(const struct report *report);
