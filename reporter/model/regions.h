/* The figures of a run's regions: the phases that the program names with MPI_Pcontrol, under the
 * job option `regions`. A region includes those that are nested in it. Only the threads that
 * started MPI count. All strings are interned (g_intern_string). */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "reporter/util/arrays.h"

/* A run keeps the regions whose names come first in the alphabet. Ranks may have different ones. */
enum {
	MAX_REGIONS = 256
};

/* The calls of one MPI function within a region. */
struct region_function {
	const char *name;
	uint64_t count, bytes;
	double seconds;
};

/* A rank's "work" is its time outside MPI. Figures are sums over ranks, unless they are maxima. */
struct region {
	const char *name;
	uint32_t ranks; /* how many have entered it */
	uint64_t entries;
	double seconds, mpi_s;
	double max_s, max_work_s; /* of one rank */
	/* A rank was in it when it was killed or looked at. Its time there counts, but `functions`
	 * lacks its latest calls. */
	bool is_unfinished;
	GArray *functions; /* of struct region_function */
};

/* Returns an empty array that owns its struct region, which are from g_new(). */
GPtrArray *regions_new(void);

/* Moves the regions of *MORE into *SUM, and sorts them and their functions by name. Either may be
 * NULL, and *MORE is NULL afterwards. Returns false if that has made more than MAX_REGIONS, and
 * some were dropped. */
bool regions_merge(GPtrArray **sum, GPtrArray **more);

/* These return shallow copies of the REGIONS, and of the functions of REGION, with the longest
 * first. The caller unrefs the array. */
GArray *regions_by_time(const GPtrArray *regions);
GArray *region_functions_by_time(const struct region *region);

/* Returns the mean rank's work in REGION over the busiest's, or NAN if there is nothing to compare.
 */
double region_balance(const struct region *region);
