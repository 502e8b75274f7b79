/* The clock that times calls: the processor's counter (the TSC on x86-64) if the kernel trusts it,
 * and else CLOCK_MONOTONIC, whose ticks are nanoseconds. The length of the counter's ticks is not
 * known in advance. The program that makes the report works the length out from two readings of
 * both clocks (struct clock_pair). util/base.h explains HOT and INTERNAL. */
#pragma once

#include "common/counter.h"
#include "interposer/util/base.h"

/* Whether the clock is the processor's counter. */
extern INTERNAL bool clock_uses_counter;

/* How many ticks one read of the counter takes, or 0 if the counter is not used. */
extern INTERNAL uint64_t clock_read_ticks;

/* The cost of timing, which is subtracted from each call's time: a quarter of clock_read_ticks. A
 * call's measured time includes from 0.3 of a read of the counter to a whole read, as the processor
 * overlaps the reads with the call. Subtracting more than the minimum would make short calls
 * vanish. */
extern INTERNAL uint64_t clock_overhead_ticks;

/* Chooses the clock, and sets the variables above. It must be called once, before any reading. */
void clock_choose(void);

/* Returns the present time, both in ticks and in monotonic nanoseconds. */
struct clock_pair clock_read_pair(void);

/* Converts LENGTH_NS to ticks, at the rate that the clock has had from the reading SINCE until
 * now. */
uint64_t clock_ticks_of(uint64_t length_ns, struct clock_pair since);

/* Returns the present time in ticks. A caller that knows that clock_uses_counter is set may call
 * counter_ticks() instead. */
HOT uint64_t clock_ticks(void)
{
	return clock_uses_counter ? counter_ticks() : counter_monotonic_ns();
}
