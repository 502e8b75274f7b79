/* Keeps a timer on the CPU time of each of the program's threads, which sends that thread the stack
 * sampler's signal (see sampler.h). Only the sampler's own thread may call these functions. */
#pragma once

#include "interposer/util/base.h"

/* The directory in which the kernel lists the threads. */
#define TIMERS_THREADS_PATH "/proc/self/task"

/* Gives each new thread a timer, and deletes the timers of threads that have ended. BUSY_THREADS is
 * how many CPUs the program has lately kept busy; with many, the timers run more slowly. Returns
 * false if the program has no thread left. */
bool timers_update(unsigned busy_threads);

/* Deletes all the timers. */
void timers_remove(void);
