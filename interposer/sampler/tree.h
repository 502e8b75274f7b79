/* Adding samples to the tree of stacks in the rank file. Only the sampler's thread does. */
#pragma once

#include "common/rank_sections.h"
#include "interposer/sampler/unwinder.h"

bool tree_start(struct rank_stacks *stacks);
void tree_add(struct rank_stacks *stacks, const struct capture *capture,
	      const struct backtrace *backtrace);
void tree_clear(struct rank_stacks *stacks);
