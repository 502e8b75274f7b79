#include "interposer/clock.h"

#include <string.h>
#include <time.h>

#include "interposer/system.h"

/* The kernel's name for the counter that clock_counter() reads. */
#ifdef __x86_64__
#define COUNTER_NAME "tsc"
#else
#define COUNTER_NAME "arch_sys_counter"
#endif

bool clock_uses_counter;

void clock_choose(void)
{
	char sources[256] = " ";

	/* The kernel withdraws the counter from this list when it finds it unsteady. */
	small_file_read("/sys/devices/system/clocksource/clocksource0/available_clocksource",
			sources + 1, sizeof(sources) - 1);
	clock_uses_counter = strstr(sources, " " COUNTER_NAME " ") != NULL;
}

uint64_t clock_monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

struct clock_pair clock_read_pair(void)
{
	struct clock_pair best = {0};
	uint64_t best_gap = UINT64_MAX;

	/* The thread may lose its CPU between the two clocks, so the tightest of a few counts. */
	for (int attempt = 0; attempt < 4; attempt++) {
		uint64_t before = clock_ticks();
		uint64_t now_ns = clock_monotonic_ns();
		uint64_t gap = clock_ticks() - before;

		if (gap < best_gap) {
			best_gap = gap;
			best = (struct clock_pair){before + gap / 2, now_ns};
		}
	}
	return best;
}
