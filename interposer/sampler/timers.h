/* Keeps a POSIX timer (timer_create) on the CPU time of each of the program's threads. Each timer
 * sends its thread the stack sampler's signal (see sampler.h). Only the sampler's own thread may
 * call these functions. */
#pragma once

#include "interposer/util/base.h"

/* The directory in which the kernel lists the threads. */
#define TIMERS_THREADS_PATH "/proc/self/task"

/* Gives each new thread a timer, and deletes the timers of threads that have ended. BUSY_THREADS is
 * how many CPUs the program has lately kept busy; above 4, the period of about 10 ms grows roughly
 * in proportion, because one thread unwinds for all. A thread that can get no timer is not sampled.
 * Returns false if the program has no thread left. */
bool timers_update(unsigned busy_threads);

/* Deletes all the timers. */
void timers_remove(void);
