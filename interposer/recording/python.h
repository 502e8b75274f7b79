/* Attributes an MPI call from mpi4py to a line of the Python program, and not to mpi4py's own code.
 * The MPI function and that line then form the call site, under which calls are counted.
 *
 * mpi4py has released the interpreter's lock (the GIL) by the time that it calls MPI, and taking
 * the lock would hold the call up behind other threads. But a thread's own frames do not change
 * while it is in a call, so they are read in place. With a Python that python_layout.h does not
 * know, the call site stays in mpi4py. */
#pragma once

#include "interposer/recording/stack.h"

/* Returns whether the return address CALLER is in mpi4py, under a Python whose frames can be read.
 * This is called for each new call site. python_take_stack() recognises mpi4py only after this
 * function has returned true, so a stack that was taken earlier must then be taken again. */
bool python_notice(const void *caller);

/* Fills in STACK with the calling thread's innermost Python frames, at most options.depth of them.
 * Returns false if CALLER is not in mpi4py, or if no Python code is running; STACK is then of no
 * use. */
bool python_take_stack(struct stack *stack, const void *caller);

/* Returns whether ADDRESS is in the code of mpi4py or of the interpreter. It is false until
 * python_notice() has returned true. */
bool python_is_interpreter(const void *address);

/* Fills in STACK with up to MAX_DEPTH of the calling thread's innermost Python frames. It may be
 * called only once python_is_interpreter() has returned true. */
void python_take_frames(struct stack *stack, unsigned max_depth);

/* Returns where FRAME is. `module` is the position of its Python function's record in the rank file
 * (the memory-mapped file of this rank's statistics), and `offset` is the line number. The record
 * is added if it is new. `module` is 0 if the line is unknown or the file is full. The calling
 * thread must still be in FRAME. This takes arena_lock(). */
struct rank_frame python_locate(struct stack_frame frame);
