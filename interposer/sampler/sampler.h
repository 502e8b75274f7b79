/* The stack sampler, for the option `sample`: it finds out where the program spends its CPU time.
 *
 * A timer on each thread's CPU time interrupts that thread. The signal handler only copies the
 * registers and the top of the stack (capture.h). One thread of our own gives the program's threads
 * their timers (timers.h), unwinds the copies (unwinder.h, mapped_modules.h), and adds them to a
 * tree (tree.h) in the rank file, the memory-mapped file of this rank's statistics. Neither the
 * handler nor that thread takes a lock that the program may hold or want, and neither reads memory
 * that may have gone. */
#pragma once

#include "common/rank_sections.h"
#include "interposer/util/base.h"

/* Checks that this system allows sampling, and installs the signal handler. STACKS is the section
 * of the rank file for the samples, and LIBRARY is an address in the MPI. Returns NULL on success,
 * and else a static text that says why there will be no samples. */
const char *sampler_prepare(struct rank_stacks *stacks, const void *library);

/* Starts the sampler's thread, and with it the timers. This does nothing unless sampler_prepare()
 * has succeeded. If the thread cannot be created, there are no samples and no message. */
void sampler_start(void);

/* Stops the sampler's thread, if it runs, and waits until the thread has added its last samples.
 * sampler_start() may start the thread again. */
void sampler_stop(void);

/* Has the sampler's thread forget all samples so far, when the thread next wakes, for
 * MPI_Pcontrol(2). This takes no lock. */
void sampler_reset(void);
