/* Takes the call stack of an MPI call, for the option depth=N, under which the innermost N frames
 * tell one place that calls MPI from another. The unwinding is done by libunwind, which is loaded
 * only if N is above 1. */
#pragma once

#include "common/rank_file.h"
#include "interposer/util/base.h"

/* The innermost frames of a call, starting with the one that called MPI. */
struct stack {
	unsigned depth; /* how many frames are in use; at least 1 */
	bool is_python; /* the frames are Python's: see python.h */
	struct stack_frame {
		const void *code;   /* a return address, or a Python code object */
		uintptr_t position; /* identifies the instruction in a code object; else 0 */
	} frames[RANK_MAX_DEPTH];
};

/* Loads libunwind if options.depth is above 1. If the loading fails, this sets the depth to 1 and
 * returns false. Otherwise it returns true, also at depth 1. LIBRARY is an address in the MPI. */
bool stack_start(const void *library);

/* Fills in STACK with the return address CALLER and the return addresses further out on the calling
 * thread's stack, up to options.depth in all. If the stack cannot be unwound, STACK has only
 * CALLER. */
void stack_take(struct stack *stack, const void *caller);
