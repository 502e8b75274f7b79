/* The cheapest steady clock. Its ticks have no fixed length: see struct clock_pair. */
#pragma once

#include "common/counter.h"
#include "interposer/util/base.h"

extern INTERNAL bool clock_uses_counter;

/* How long a read of the counter takes; 0 for the other clock. */
extern INTERNAL uint64_t clock_read_ticks;

/* Taken off each call's time. Between its two reads lies from 0.3 of a read to a whole one, as the
 * processor overlaps them with the call. More than the least would make short calls vanish. */
extern INTERNAL uint64_t clock_overhead_ticks;

/* Chooses the clock. Call it once, before any reading. */
void clock_choose(void);

struct clock_pair clock_read_pair(void);

/* How many ticks make so many nanoseconds, going by the time SINCE an earlier reading. */
uint64_t clock_ticks_of(uint64_t length_ns, struct clock_pair since);

/* A caller that knows that clock_uses_counter may call counter_ticks() instead. */
HOT uint64_t clock_ticks(void)
{
	return clock_uses_counter ? counter_ticks() : counter_monotonic_ns();
}
