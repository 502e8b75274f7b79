/* Turns the stack samples of a run (one MPI_COMM_WORLD), which the job option `sample` takes, into
 * the tree of a flame graph. The samples are kept by code address, whereas this tree has one box
 * for each function on each call path. The HTML report draws it, and `show --folded` prints it. */
#pragma once

#include "reporter/model/run.h"

/* One box of the graph: a function, as called through one path. */
struct flame_box {
	uint32_t parent;  /* the index of its caller's box; the root has its own, 0 */
	unsigned depth;	  /* 0 for the root */
	const char *name; /* of the function, or a label in parentheses; not to be freed */
	bool is_in_mpi;	  /* it is an MPI function or our own code, or is called from those */
	double own_s;	  /* the CPU time of all ranks in the function itself */
	double total_s;	  /* own_s, plus the time in all that the function calls */
};

/* Builds the flame graph of RUN, whose `stacks` must not be NULL. Returns an array of struct
 * flame_box in which box 0 is the root, named after the program, and each box comes after its
 * parent. The caller unrefs the array. */
GArray *flame_graph_of(const struct run *run);

/* Gives a pointer to the box at INDEX of an array from flame_graph_of(). */
#define flame_box_at(flames, index) (&g_array_index(flames, struct flame_box, index))
