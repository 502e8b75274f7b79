/* A timer on the CPU time of each of the program's threads. Only the sampler's thread calls these.
 */
#pragma once

#include "interposer/util/base.h"

#define TIMERS_THREADS_PATH "/proc/self/task"

/* Gives new threads a timer, and takes those of ended ones away. The more threads have lately been
 * busy, the slower the timers run. Returns false if the program has no thread left. */
bool timers_update(unsigned busy_threads);

void timers_remove(void);
