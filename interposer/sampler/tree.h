/* Adds stack samples to the calling-context tree (struct rank_stacks) in the rank file, the
 * memory-mapped file of this rank's statistics. In the tree, stacks with the same callers share
 * their nodes. Once the sampler's thread runs (see sampler.h), only that thread may call these
 * functions. */
#pragma once

#include "common/rank_sections.h"
#include "interposer/sampler/unwinder.h"

/* Gives STACKS its root, and allocates the index of its nodes. Returns false if there is no
 * memory. */
bool tree_start(struct rank_stacks *stacks);

/* Adds the CPU time of CAPTURE to the node for its FRAMES, and adds the nodes that are missing. In
 * an MPI call, one node for the MPI function replaces the frames of our own wrappers. When the tree
 * is nearly full, a new stack keeps only its innermost frame; when it is full, the sample is
 * lost. */
void tree_add(struct rank_stacks *stacks, const struct capture *capture,
	      const struct backtrace *frames);

/* Sets all the CPU times in STACKS to 0. The nodes stay. */
void tree_clear(struct rank_stacks *stacks);
