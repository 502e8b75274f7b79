/* Reads the two clocks by which calls are timed. One is the processor's counter (the TSC on x86-64,
 * CNTVCT_EL0 on AArch64), which is cheap but whose ticks have no known length. The other is
 * CLOCK_MONOTONIC.
 *
 * Two programs must read the same clocks, because both write times into a rank's file of
 * statistics: the library that is preloaded into the rank, and the watcher, a process that notes
 * when the rank has ended or was suspended. */
#pragma once

#include <stdbool.h>
#include <time.h>

#include "common/rank_file.h"

/* The kernel's name for the counter that counter_ticks() reads. */
#ifdef __x86_64__
#define COUNTER_NAME "tsc"
#else
#define COUNTER_NAME "arch_sys_counter"
#endif

/* The kernel's list of usable clocks. The kernel drops COUNTER_NAME from the list if it finds the
 * counter unsteady. */
#define COUNTER_SOURCES_PATH "/sys/devices/system/clocksource/clocksource0/available_clocksource"

/* Reads the processor's counter, without a system call. There is no CPU fence, so the read may
 * overlap the instructions around it. */
static inline __attribute__((always_inline)) uint64_t counter_ticks(void)
{
#if defined(__x86_64__)
	return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
	uint64_t ticks;

	__asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
	return ticks;
#else
#error "the counter is read on x86-64 and AArch64"
#endif
}

/* Reads CLOCK_MONOTONIC, in nanoseconds. */
static inline uint64_t counter_monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* Reads both clocks at as nearly one instant as it can. If USES_COUNTER is false, the ticks are
 * nanoseconds of the monotonic clock too. */
static inline struct clock_pair counter_read_pair(bool uses_counter)
{
	struct clock_pair best = {0};
	uint64_t best_gap = UINT64_MAX;

	/* The thread may lose its CPU between the two reads, so keep the closest of a few pairs. */
	for (int attempt = 0; attempt < 4; attempt++) {
		uint64_t before = uses_counter ? counter_ticks() : counter_monotonic_ns();
		uint64_t now_ns = counter_monotonic_ns();
		uint64_t gap = (uses_counter ? counter_ticks() : counter_monotonic_ns()) - before;

		if (gap < best_gap) {
			best_gap = gap;
			best = (struct clock_pair){before + gap / 2, now_ns};
		}
	}
	return best;
}
