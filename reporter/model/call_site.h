/* A call site is one MPI function as called from one location in the program. This file has its
 * statistics over any number of ranks, and the rules for joining two call sites.
 *
 * Every string in the model is valid UTF-8 and interned (g_intern_string), so it is never freed,
 * and equal strings are equal pointers. */
#pragma once

#include "reporter/model/call_stats.h"
#include "reporter/model/calls.h"
#include "reporter/model/sketch.h"

/* A location in the program's code. A location whose module is NULL stands for all the calls whose
 * address was not recorded. That happens to code that was generated at run time, and when the rank
 * file (in which a rank keeps its statistics) is full. */
struct location {
	const char *module; /* the path of the executable, library or Python file */
	/* Tells the module's builds apart: its ELF build id, or its size and time. NULL if
	 * unknown. */
	const char *module_id;
	uint64_t offset; /* of the return address in the module; in Python, the line */
	/* These are NULL or 0 until symbols/ has looked the address up, and stay so if the lookup
	 * fails. */
	const char *caller; /* the function that holds the address */
	const char *file;
	uint32_t line;
	bool is_inlined; /* in a call stack: `caller` was inlined into the next frame's function */
};

/* A call stack is a GArray of struct location, from the innermost frame outwards. These macros make
 * an empty one, and give a pointer to one of its frames. */
#define stack_new() array_new(struct location)
#define stack_frame(stack, index) (&g_array_index(stack, struct location, index))

/* Returns the number of frames of STACK up to and including main(), which leaves out the C
 * library's start-up code. Returns the number of all frames if main() is not among them, and 0 if
 * STACK is NULL. */
unsigned stack_length_to_main(const GArray *stack);

/* The statistics of one rank's calls at a call site. The JSON calls these "cells". */
struct per_rank_stats {
	uint32_t rank;
	bool lacks_extremes; /* the minima and maxima in stats were not stored */
	struct call_stats stats;
};

/* The minimum and the maximum of some figure over ranks, and which ranks have them. */
struct extremes {
	double min, max;
	uint32_t min_rank, max_rank;
};

/* Returns the extremes over a single RANK, whose figure is VALUE. */
static inline struct extremes extremes_of(double value, uint32_t rank)
{
	return (struct extremes){value, value, rank, rank};
}

/* Widens SUM to cover the ranks of MORE. A tie goes to the lower rank, so that the result does not
 * depend on the order of merging. */
void extremes_add(struct extremes *sum, struct extremes more);

/* How a call site's totals vary over the ranks that called it. Unlike the per-rank statistics, the
 * spread is kept for a run (an MPI_COMM_WORLD) of any size. */
struct spread {
	uint32_t ranks; /* how many called it, or 0 if the spread is unknown */
	struct extremes seconds;
	/* The sum of the squares of the ranks' seconds, for their variance. It is NAN if it is
	 * unknown, and `bytes` is then unknown too. */
	double squares;
	struct extremes bytes;
};

struct call_site {
	const char *name; /* of the MPI function, such as "MPI_Send" */
	struct location location;
	struct call_stats stats; /* of all ranks and threads */
	/* The part of stats.seconds that is from threads other than those that initialised MPI. */
	double other_threads_s;
	struct spread spread;
	struct sizes sizes;
	/* A few of the calls, if the function is a synchronizing collective. waiting_estimate()
	 * works out the waiting from them, and then frees them. */
	struct sketch sketch;
	/* An array of struct per_rank_stats. It has no element for a rank that made no call here.
	 * The pointer is NULL if the array has been dropped to save room, as in a run of more than
	 * MAX_RANKS_WITH_STATS ranks. */
	GArray *per_rank;
	GArray *stack; /* its first frame is the location; NULL without the job option `depth` */
};

/* Gives a pointer to the element INDEX of the per-rank statistics of SITE. */
#define site_per_rank(site, index) (&g_array_index((site)->per_rank, struct per_rank_stats, index))

/* Returns the seconds that the threads which initialised MPI spent at SITE. */
static inline double site_main_thread_s(const struct call_site *site)
{
	return site->stats.seconds - site->other_threads_s;
}

/* Returns a new call site with the calls of a single RANK. The caller frees it with site_free(). */
struct call_site *site_of_rank(const char *name, struct location location, struct call_stats stats,
			       uint32_t rank);

/* Returns a deep copy of SITE that has no sketch. The caller frees it with site_free(). */
struct call_site *site_copy(const struct call_site *site);

/* Frees SITE, which may be NULL. */
void site_free(struct call_site *site);

/* Returns a new string that is equal for locations at the same address of the same build. */
char *location_address_key(const struct location *location);

/* Returns a new string that is equal for call sites that are to be joined: those of one MPI
 * function at one source line, or at one address where the line is unknown. If the sites have call
 * stacks, the line or address of every frame must match too. */
char *site_key(const struct call_site *site);

/* Compares two structs whose first member is a uint32_t rank, for sorting and searching. */
int compare_leading_ranks(const void *a, const void *b);

/* Adds the call site MORE to SUM, where the two were called by different ranks. */
void site_add_ranks(struct call_site *sum, const struct call_site *more);

/* Adds the call site MORE to SUM, where the same ranks may have called both, from two threads or
 * two addresses. The spread becomes unknown unless both have per-rank statistics. */
void site_add_calls(struct call_site *sum, const struct call_site *more);

/* Sorts the per-rank statistics of SITE by rank, if it has any. */
void site_sort_per_rank(struct call_site *site);

/* Returns the statistics of RANK at SITE, or NULL if the rank made no call there or the site's
 * per-rank statistics have been dropped. SITE must have been through site_sort_per_rank(). */
const struct per_rank_stats *site_find_rank(const struct call_site *site, uint32_t rank);

/* Works out the spread of SITE from its per-rank statistics, which must not be NULL. It first sorts
 * them, and joins the elements that are of the same rank. */
void site_compute_spread(struct call_site *site);

/* Returns LOCATION as printable text, which the caller frees. The text is as exact as what is known
 * allows: "halo.c:54 in exchange", "exchange at 0x11d9", "a.out+0x11d9" or, without a module,
 * "(other places)". The function's name is shortened so that the text fits WIDTH characters where
 * possible. */
char *format_location(const struct location *location, long width);
