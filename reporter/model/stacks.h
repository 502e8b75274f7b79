/* What the job option `sample`, which samples call stacks, has found in a run (one MPI_COMM_WORLD):
 * CPU time by call stack.
 *
 * The time is kept in two forms. The branches are a calling-context tree, summed over ranks and
 * threads, from which flame graphs are drawn. The leaves have each rank's time at each innermost
 * address, from which the hot spots (the functions and lines with the most time) and their spread
 * over ranks are worked out. Despite their name, the leaves are not part of the tree. Both forms
 * refer to code by its index in the run's table of frames (frames.h). */
#pragma once

#include "reporter/model/frames.h"

/* The maximum numbers that a profile keeps for one run. */
enum {
	STACKS_MAX_BRANCHES = 1 << 17,
	STACKS_MAX_LEAVES = 1 << 18,
};

/* A node of the tree: a frame, as called from the branch with the index `parent`. Branch 0 is the
 * root, whose frame is NO_FRAME. A parent always has a lower index than its children. */
struct branch {
	uint32_t parent, frame;
	double seconds; /* in the frame itself, without its callees */
};

/* The time of one rank's samples whose innermost frame was `frame`. */
struct leaf {
	uint32_t rank, frame;
	uint32_t inside; /* the frame of the MPI function that was running, or NO_FRAME */
	double seconds;
};

struct stacks {
	uint32_t ranks; /* how many were sampled */
	/* All the CPU time that the sampled ranks used, whether samples cover it or not. */
	double cpu_s;
	GArray *branches;	   /* of struct branch */
	GHashTable *branch_by_key; /* private */
	GArray *leaves; /* of struct leaf, grouped by rank; NULL once there have been too many */
	GArray *functions, *lines; /* of struct hot_spot, by descending time */
};

/* These macros give a pointer to one branch, and to one leaf. */
#define stacks_branch(stacks, index) (&g_array_index((stacks)->branches, struct branch, index))
#define stacks_leaf(stacks, index) (&g_array_index((stacks)->leaves, struct leaf, index))

/* Returns new stacks that have only the root. The caller frees them with stacks_free(), which does
 * not accept NULL. */
struct stacks *stacks_new(void);
void stacks_free(struct stacks *stacks);

/* Adds SECONDS to the child of the branch PARENT that has FRAME, and makes that child if it is new.
 * Returns the child's index. */
uint32_t stacks_add(struct stacks *stacks, uint32_t parent, uint32_t frame, double seconds);

/* Adds MORE, which is of other ranks, to SUM. NUMBERS is the result of frames_merge(), and maps the
 * frame indexes of MORE to those of SUM. If either has lost its leaves, SUM has none afterwards. */
void stacks_merge(struct stacks *sum, const struct stacks *more, const uint32_t *numbers);

/* Returns the CPU time that all the samples stand for. */
double stacks_sampled_s(const struct stacks *stacks);

/* Bounds the size of STACKS. If there are more than MAX_BRANCHES branches, it replaces those with
 * the least time by the frame FRAME_SMALL, which it adds to FRAMES. If there are more than
 * MAX_LEAVES leaves, it drops all the leaves, after which hot_spots_find() can no longer change the
 * hot spots. */
void stacks_limit(struct stacks *stacks, struct frames *frames, unsigned max_branches,
		  unsigned max_leaves);
