/* The sampled stacks by function, as a flame graph has them. */
#pragma once

#include "reporter/model/run.h"

/* Flame 0 is the program, and a parent comes first. */
struct flame {
	uint32_t parent;
	unsigned depth;
	const char *name;
	bool is_in_mpi;
	double own_s, total_s;
};

#define flames_at(flames, index) (&g_array_index(flames, struct flame, index))

/* RUN has stacks. */
GArray *flames_of(const struct run *run);
