/* A call site: one MPI function, called from one place, on any number of ranks.
 *
 * Every string in the model is interned (g_intern_string) and valid UTF-8. */
#pragma once

#include "reporter/model/call_stats.h"
#include "reporter/model/calls.h"
#include "reporter/model/sketch.h"

/* With no module, a place stands for all the calls whose address was not recorded. */
struct location {
	const char *module;
	const char *module_id;
	uint64_t offset;
	/* Each of these is NULL or 0 until it is resolved, which may be never. */
	const char *caller;
	const char *file;
	unsigned line;
	bool is_inlined; /* in a stack: it has no frame of its own, and shares the next address */
};

/* A stack is a GArray of places, from the call outwards. */
#define stack_new() g_array_new(false, true, sizeof(struct location))
#define stack_frame(stack, index) (&g_array_index(stack, struct location, index))

/* Its length without what lies beyond main, which is the C library's. 0 for NULL. */
unsigned stack_length_to_main(const GArray *stack);

/* What one rank did at a site. */
struct per_rank_stats {
	uint32_t rank;
	bool lacks_extremes; /* the first profiles did not keep them */
	struct call_stats stats;
};

/* The least and the most that one rank has in all, and which ranks those are. */
struct extremes {
	double min, max;
	uint32_t min_rank, max_rank;
};

static inline struct extremes extremes_of(double value, uint32_t rank)
{
	return (struct extremes){value, value, rank, rank};
}

void extremes_add(struct extremes *sum, struct extremes more);

/* Over the ranks that called a site. */
struct spread {
	uint32_t ranks; /* 0 if the spread is unknown */
	struct extremes seconds;
	double squares; /* the sum of each rank's seconds, squared; NAN if this and bytes are
			   unknown */
	struct extremes bytes;
};

struct call_site {
	const char *name;
	struct location location;
	struct call_stats stats;
	double other_threads_s; /* the part of its time that is not in any rank's mpi_s */
	struct spread spread;
	struct sizes sizes;
	struct sketch sketch; /* until the run's waiting is settled */
	GArray *per_rank; /* of struct per_rank_stats, in no order; NULL in a run that is too large
			     for them */
	GArray *stack;	  /* starting with the place; NULL without the option depth */
};

#define site_per_rank(site, index) (&g_array_index((site)->per_rank, struct per_rank_stats, index))

/* The time of the threads that started MPI. */
static inline double site_own_s(const struct call_site *site)
{
	return site->stats.seconds - site->other_threads_s;
}

struct call_site *site_of_rank(const char *name, struct location location, struct call_stats stats,
			       uint32_t rank);
void site_free(struct call_site *site);

/* Equal for places that are the same address of the same build. */
char *location_address_key(const struct location *location);

/* Equal for sites that are one site: the same source line or, failing that, the same address, and
 * so on through their stacks. */
char *site_key(const struct call_site *site);

/* For sorting and searching structs that start with a rank. */
int compare_leading_ranks(const void *a, const void *b);

/* Adds MORE to SUM. The first is for a site on other ranks; the second for another address or
 * thread of the same ranks. */
void site_add_ranks(struct call_site *sum, const struct call_site *more);
void site_add_calls(struct call_site *sum, const struct call_site *more);

void site_sort_per_rank(struct call_site *site);

/* The cells are sorted. NULL if the rank has none, or the site keeps none. */
const struct per_rank_stats *site_find_rank(const struct call_site *site, uint32_t rank);

/* Joins the cells of each rank, which SITE must have, and works the spread out from them. */
void site_compute_spread(struct call_site *site);

/* Without the sketch. */
struct call_site *site_copy(const struct call_site *site);

/* The source line if it is known, else the symbol, else the module and offset. The caller's name
 * is cut so that the whole fits WIDTH if it can. */
char *format_location(const struct location *location, long width);
