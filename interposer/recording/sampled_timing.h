/* Sampled timing: at a call site (an MPI function called from one place) that makes very many short
 * calls, only some are timed. Sampled timing, which has nothing to do with the option `sample`,
 * serves polls, such as MPI_Test, and the posting of nonblocking messages, where two clock reads
 * would cost more than the call. Each timed call is followed by a stride of about 32 or 128 untimed
 * ones, whose time is estimated from the timed call's. Counts and bytes stay exact. Each call
 * site's state is a struct rank_sampled_timing in the rank file, the memory-mapped file of this
 * rank's statistics.
 *
 * A long call, one above 30 microseconds, would be missed within a stride. A call site is therefore
 * timed in full for as long as its known long calls add up to a notable part of the site's time and
 * of the rank's elapsed time.
 *
 * All of this happens on the hot path of call.h. STATS is a call site's statistics, and always the
 * calling thread's own. An origin is the symbol that was called and its return address. util/base.h
 * explains HOT and INTERNAL. */
#pragma once

#include "interposer/recording/call.h"

/* How many calls a call site must have made before it gets a stride. It is UINT64_MAX where every
 * call is to be timed. */
extern INTERNAL uint64_t sampled_timing_min_calls;

/* Switches sampled timing on, unless a trace is kept or the clock is not the processor's counter
 * (the TSC on x86-64). It is called once, when the rank file has been made. */
void sampled_timing_start(void);

/* Returns whether the stride of TIMING goes on, and if so takes a call off it. */
HOT bool sampled_timing_take(struct rank_sampled_timing *timing)
{
	if (!timing->calls_left)
		return false;
	timing->calls_left--;
	return true;
}

/* Decides whether a call at the site of STATS skips the clock. If so, it takes the call off the
 * stride and returns the site's state, whose call_ticks is the estimate. Returns NULL if the call
 * must be timed. */
HOT struct rank_sampled_timing *sampled_timing_skip(const struct rank_call_stats *stats)
{
	uint32_t offset = stats_site(stats)->sampled_timing;
	struct rank_sampled_timing *timing = arena_at(offset);

	return offset && likely(sampled_timing_take(timing)) ? timing : NULL;
}

/* Decides whether a new stride follows the timed call that has taken TICKS and ended at END_TICKS.
 * It adds the call site's state to the rank file if there is none yet. Without room for the state,
 * every call stays timed, and the result is NULL; otherwise it is that state. */
struct rank_sampled_timing *sampled_timing_decide(struct rank_call_stats *stats, uint64_t ticks,
						  uint64_t end_ticks);

/* Returns the count up to which the short calls of a call site need not come to
 * sampled_timing_decide(). TIMING is its state, or NULL if it has none yet. */
uint64_t sampled_timing_next_decision(const struct rank_sampled_timing *timing);

/* Passes a timed call on to sampled_timing_decide(), once its site has made enough calls. It is
 * called after the call has been counted in STATS. */
HOT void sampled_timing_update(struct rank_call_stats *stats, uint64_t ticks, uint64_t end_ticks)
{
	if (stats->count >= sampled_timing_min_calls)
		sampled_timing_decide(stats, ticks, end_ticks);
}

/* Checks on an untimed poll of THREAD that has found something, and so may have copied a large
 * message. If the stride is overdue, this ends the stride, and notes the delay as a long call. */
void sampled_timing_check_poll(struct rank_sampled_timing *timing,
			       const struct rank_thread *thread);

/* Ends the strides of the main thread's call sites, so that an excerpt (excerpts.h) misses no
 * message. Only the main thread, the one that started MPI, may call it. */
void sampled_timing_end_strides(void);

/* Resets the sampled timing of SITE, if it has any, so that its calls are timed again. */
void sampled_timing_clear(const struct rank_site *site);
