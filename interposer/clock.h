/* The cheapest steady clock. Its ticks have no fixed length: see struct clock_pair. */
#pragma once

#include "common/rank_file.h"
#include "interposer/base.h"

extern INTERNAL bool clock_uses_counter;

/* Chooses the clock. Call it once, before any reading. */
void clock_choose(void);

uint64_t clock_monotonic_ns(void);

struct clock_pair clock_read_pair(void);

HOT uint64_t clock_ticks(void)
{
#ifdef __x86_64__
	if (likely(clock_uses_counter))
		return __builtin_ia32_rdtsc();
#endif
	return clock_monotonic_ns();
}
