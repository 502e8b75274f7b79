/* A call site is one MPI function as called from one location in the program. This file has its
 * statistics over any number of ranks, and the rules for joining two call sites.
 *
 * Every string in the model is valid UTF-8 and interned (g_intern_string), so it is never freed,
 * and equal strings are equal pointers. */
#pragma once

#include "common/rank_waiting.h"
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
	double work_before_s; /* as in struct call_site */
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
	struct extremes work_before; /* its `max` is NAN if it is unknown */
};

/* Calls are divided into classes by their length. Class 0 has the short ones, and the others are
 * those of common/rank_waiting.h. */
enum {
	LENGTH_CLASSES = 1 + RANK_LONG_CLASSES
};

/* An amount of waiting, by what the rank at the end of the chain of waits was doing meanwhile. That
 * rank's work is "steady" as far as it always works so long between the same two calls, and
 * "varying" beyond. */
struct waiting_by_cause {
	double steady_work_s, varying_work_s, transfer_s;
};

/* What is known of a call site's waiting beyond its amount. All times are sums over ranks. */
struct site_waiting {
	/* The part of the waiting that is in waits of under RANK_LONG_CALL_NS, which is about what
	 * the calls themselves cost. Its cause is not traced. */
	double brief_s;
	struct waiting_by_cause suffered; /* parts of the rest; what is left could not be traced */
	/* The waiting, at any call site, that the work before this one and its own transfer have
	 * caused. */
	struct waiting_by_cause caused;
	uint32_t late_rank;	    /* the rank that has caused the largest part of `suffered` */
	double late_rank_s;	    /* that part */
	double off_node_transfer_s; /* the transfer in the calls that had a peer on another node */
};

/* A call site of which only the function and the location are kept. */
struct site_name {
	const char *name; /* NULL if there is none */
	struct location location;
};

struct call_site {
	const char *name; /* of the MPI function, such as "MPI_Send" */
	struct location location;
	struct call_stats stats; /* of all ranks and threads */
	/* The part of stats.seconds that is from threads other than those that initialised MPI. */
	double other_threads_s;
	/* The time outside MPI between each call and the call before it, in the threads that
	 * initialised MPI. It is NAN if it is unknown. */
	double work_before_s;
	/* The call site that this work mostly follows, on the rank that has the most. It is kept
	 * only where the work is long. Until the run is whole, there is only previous_id. */
	struct site_name previous;
	uint32_t previous_id;
	struct site_waiting *waiting; /* NULL if nothing more is known of its waiting */
	/* These two serve to estimate the waiting, and are then dropped. The ids, of uint32_t, are
	 * hashes of the addresses that have been joined in this site; the array may be NULL. */
	GArray *ids;
	double length_class_s[LENGTH_CLASSES]; /* the time of the finished calls, by their class */
	GArray *callers;		       /* of struct caller (callers.h), or NULL */
	/* The number of all samples of its callers, kept or not, and the time for which they stand.
	 */
	uint64_t sample_count;
	double sampled_s;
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

/* Returns a new call site with the calls of a single RANK, and unknown work before them. The caller
 * frees it with site_free(). */
struct call_site *site_of_rank(const char *name, struct location location, struct call_stats stats,
			       uint32_t rank);

/* Sets the work before SITE, which must have come from site_of_rank(). */
void site_set_work_before(struct call_site *site, double work_s);

/* Returns the class of a call that has taken SECONDS. */
unsigned length_class_of(double seconds);

/* Returns the `waiting` of SITE, which is made if it is NULL. */
struct site_waiting *site_waiting_of(struct call_site *site);

/* Returns a deep copy of SITE that has no sketch, ids, callers or `waiting`. The caller frees it
 * with site_free(). */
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
