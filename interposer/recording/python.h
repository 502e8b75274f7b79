/* A call from mpi4py has its site in the Python program, not in mpi4py's own code.
 *
 * mpi4py has given up the interpreter's lock by then, and taking it would hold the call up behind
 * other threads. But a thread's own frames stand still while it is in a call, so they are read in
 * place. With a Python that python_layout.h does not know, the site stays in mpi4py. */
#pragma once

#include "interposer/recording/stack.h"

/* Returns true if CALLER is in mpi4py. python_take_stack() knows that only from then on, so a stack
 * that was taken before is to be taken again. */
bool python_notice(const void *caller);

/* As stack_take(), or returns false if CALLER is not in mpi4py or no Python code is running. */
bool python_take_stack(struct stack *stack, const void *caller);

/* As modules_locate(), for a frame that the calling thread is still in. */
struct rank_frame python_locate(struct stack_frame frame);
