/* Gives a call from mpi4py its call site in the Python program, and not in mpi4py's own code.
 *
 * mpi4py has released the interpreter's lock (the GIL) by the time that it calls MPI, and taking
 * the lock would hold the call up behind other threads. But a thread's own frames do not change
 * while it is in a call, so they are read in place. With a Python that python_layout.h does not
 * know, the call site stays in mpi4py. */
#pragma once

#include "interposer/recording/stack.h"

/* Returns whether the return address CALLER is in mpi4py, under a Python whose frames can be read.
 * It is called for each new call site. python_take_stack() recognises mpi4py only after this has
 * returned true, so the caller must then take its stack again. */
bool python_notice(const void *caller);

/* Fills in STACK with the calling thread's innermost Python frames, at most options.depth of them.
 * Returns false if CALLER is not in mpi4py, or if no Python code is running. */
bool python_take_stack(struct stack *stack, const void *caller);

/* Returns the rank file's record for the Python function of FRAME, which it adds if it is new, and
 * the line number as the offset. The module is 0 if the line is unknown or the file is full. The
 * calling thread must still be in FRAME. It takes the arena's lock. */
struct rank_frame python_locate(struct stack_frame frame);
