/* Matches the MPI functions and call sites of two jobs, for `mpi-profile diff`. A call site is one
 * MPI function as called from one source location. The program may have been rebuilt between the
 * jobs, so that its lines and addresses have moved.
 *
 * Every figure is the mean over the ranks of a run (one MPI_COMM_WORLD), summed over the job's
 * runs, so that jobs of different sizes can be compared. The calls that start and end MPI are left
 * out. */
#pragma once

#include "reporter/model/profile.h"

/* These index the arrays that have an element for each of the two jobs. */
enum {
	BEFORE,
	AFTER,
	SIDES
};

/* What the mean rank of one job did at one or more call sites. If `sites` is 0, so is the rest. */
struct call_totals {
	double count, seconds, bytes;
	double wait_s;		  /* the part of the seconds spent waiting; NAN if it is unknown */
	struct location location; /* of the first of the call sites */
	unsigned sites;		  /* how many call sites are added up; 0 if the job has none */
	bool is_estimated;	  /* the seconds come from timing only some of the calls */
};

/* One row of the comparison: an MPI function, or call sites that are taken to correspond. Call
 * sites that cannot be told apart share a row, and a site that only one job has gets a row of its
 * own. */
struct change {
	const char *name; /* of the MPI function */
	struct call_totals totals[SIDES];
};

/* Both arrays hold struct change, in descending order of the absolute change in time. */
struct comparison {
	const struct profile *profiles[SIDES];
	GArray *functions;
	GArray *sites;
};

/* Returns how many seconds longer the job AFTER took in this row than the job BEFORE. It is
 * negative for a gain. */
static inline double change_s(const struct change *change)
{
	return change->totals[AFTER].seconds - change->totals[BEFORE].seconds;
}

/* Compares two profiles, which must outlive the result. The caller frees the result with
 * comparison_clear(). */
struct comparison comparison_of(const struct profile *before, const struct profile *after);

/* Frees what COMPARISON holds. g_auto(comparison_t) calls this at the end of the scope. */
void comparison_clear(struct comparison *comparison);

typedef struct comparison comparison_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(comparison_t, comparison_clear)
