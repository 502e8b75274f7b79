/* Groups ranks by the node that they ran on, so that the nodes' work can be compared. A rank's
 * "work" is its time outside MPI. */
#pragma once

#include "reporter/model/run.h"

struct node {
	const char *host; /* from g_intern_string(), so never freed */
	uint32_t ranks;
	double min_s, mean_s, max_s; /* the minimum, mean and maximum work of a rank there */
};

/* Groups RANKS, an array of struct rank, by host. Returns an array of struct node in descending
 * order of mean work, and then by host name. The caller unrefs the array, which is empty only if
 * RANKS is. */
GArray *nodes_of(const GArray *ranks);

/* Gives a pointer to the node at INDEX of an array from nodes_of(). */
#define nodes_at(nodes, index) (&g_array_index(nodes, struct node, index))
