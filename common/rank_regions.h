/* The records of a rank file (rank_file.h) for the job option `regions`. A region is a phase of the
 * program that lies between MPI_Pcontrol(1, "name") and MPI_Pcontrol(-1, "name"). Only the main
 * thread, which started MPI, has regions. */
#pragma once

#include "common/rank_file.h"

enum {
	RANK_MAX_REGIONS = 64,
	RANK_REGION_NAME_BYTES = 64,
	RANK_REGION_FUNCTIONS = 20
};

/* The main thread's calls of one MPI function within a region. */
struct rank_region_function {
	uint32_t site; /* the offset of any call site of that function; 0 in an unused row */
	uint64_t count, ticks, bytes;
};

/* The totals reach up to the latest time at which the rank entered or left any region. */
struct rank_region {
	struct rank_record record;
	uint32_t depth; /* how many more times it has been entered than left */
	char name[RANK_REGION_NAME_BYTES];
	uint64_t entries, ticks, mpi_ticks;
	/* The measured interval, and the main thread's time in MPI, as of that latest time. */
	uint64_t measured_then_ticks, mpi_then_ticks;
	struct rank_region_function functions[RANK_REGION_FUNCTIONS];
};
