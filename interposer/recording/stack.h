/* The call stack, for depth=N. */
#pragma once

#include "common/rank_file.h"
#include "interposer/util/base.h"

struct stack {
	unsigned depth; /* at least 1 */
	bool is_python;
	struct stack_frame {
		const void *code;   /* a return address, or a Python code object */
		uintptr_t position; /* within a code object */
	} frames[RANK_MAX_DEPTH];
};

/* Loads libunwind, if the options ask for stacks. Returns false if they do and it cannot be had. */
bool stack_start(const void *library);

/* Fills in the frames from CALLER outwards, as many as the options ask for and there are. */
void stack_take(struct stack *stack, const void *caller);
