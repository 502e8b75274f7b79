/* The work of ranks, by the host that they ran on. */
#pragma once

#include "reporter/model/run.h"

struct node {
	const char *host;
	uint32_t ranks;
	double least_s, mean_s, most_s; /* that one of those spent outside MPI */
};

/* RANKS is of struct rank. Returns an array of struct node, by falling mean. */
GArray *nodes_of(const GArray *ranks);

#define nodes_at(nodes, index) (&g_array_index(nodes, struct node, index))
