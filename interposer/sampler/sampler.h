/* The option `sample`.
 *
 * A timer on each thread's CPU time interrupts it. The handler only copies the registers and the
 * top of the stack (capture.c). A thread of ours finds the program's threads (timers.c), and
 * unwinds the copies (unwinder.c, code.c) into a tree (tree.c). Neither takes a lock that the
 * program may hold or want, and neither reads memory that may have gone. */
#pragma once

#include "common/rank_sections.h"
#include "interposer/util/base.h"

/* Returns why there will be no samples, or NULL. LIBRARY is the MPI. */
const char *sampler_prepare(struct rank_stacks *stacks, const void *library);

/* These do nothing unless that has succeeded. */
void sampler_start(void);
void sampler_stop(void);
void sampler_reset(void);
