/* The cheapest steady clock. Its ticks have no fixed length: see struct clock_pair. */
#pragma once

#include "common/rank_file.h"
#include "interposer/base.h"

extern INTERNAL bool clock_uses_counter;

/* Chooses the clock. Call it once, before any reading. */
void clock_choose(void);

uint64_t clock_monotonic_ns(void);

struct clock_pair clock_read_pair(void);

/* The clock, for a caller that knows that clock_uses_counter. */
HOT uint64_t clock_counter(void)
{
#ifdef __x86_64__
	return __builtin_ia32_rdtsc();
#else
	uint64_t ticks;

	__asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
	return ticks;
#endif
}

HOT uint64_t clock_ticks(void)
{
	return clock_uses_counter ? clock_counter() : clock_monotonic_ns();
}
