/* Calls that return at once, from a site that makes very many. Two clock reads would cost more than
 * such a call, so one in 32 or 128 is timed, and stands for those that follow it.
 *
 * A long call among the others would be missed. A site is therefore timed in full for as long as
 * the long calls that it has shown add up to a notable part of its time and the run's. */
#pragma once

#include "interposer/recording/call.h"

/* That a site must have made. Beyond reach where every call is to be timed. */
extern INTERNAL uint64_t sampled_timing_min_calls;

void sampled_timing_start(void);

/* The site's record, if this call is to go without the clock. Else NULL. */
HOT struct rank_sampled_timing *sampled_timing_skip(const struct rank_call_stats *stats)
{
	uint32_t offset = stats_site(stats)->sampled_timing;
	struct rank_sampled_timing *timing = arena_at(offset);

	if (!offset || unlikely(!timing->calls_left))
		return NULL;
	timing->calls_left--;
	return timing;
}

/* A loop that polls stays at one site, so the thread remembers that, and skips the look-up. */
HOT struct rank_sampled_timing *sampled_timing_skip_poll(struct rank_call_stats *stats)
{
	struct rank_sampled_timing *timing = sampled_timing_skip(stats);

	if (timing) {
		this_thread.polled_origin = stats->key;
		this_thread.polled_stats = stats;
		this_thread.polled_timing = timing;
	}
	return timing;
}

HOT bool sampled_timing_is_repeat(carried_origin from)
{
	return origin_of(from) == this_thread.polled_origin;
}

/* Then this stands for call_prepare_hot() and sampled_timing_skip(). A reset changes the tally's
 * key. */
HOT struct rank_sampled_timing *sampled_timing_skip_repeat(uint64_t origin, struct call *call)
{
	struct rank_sampled_timing *timing = this_thread.polled_timing;

	call->stats = this_thread.polled_stats;
	if (unlikely(!call_may_be_hot(origin, call) || this_thread.fortran_origin ||
		     call->stats->key != origin || !timing->calls_left))
		return NULL;
	timing->calls_left--;
	call_set_current(call->thread, call->stats);
	return timing;
}

void sampled_timing_decide(struct rank_call_stats *stats, uint64_t ticks, uint64_t end_ticks);

/* After a call on the hot path that was timed. */
HOT void sampled_timing_update(struct rank_call_stats *stats, uint64_t ticks, uint64_t end_ticks)
{
	if (stats->count >= sampled_timing_min_calls)
		sampled_timing_decide(stats, ticks, end_ticks);
}

/* After a poll that was not timed, and has found something. It may have copied a large message. */
void sampled_timing_check_poll(struct rank_sampled_timing *timing,
			       const struct rank_thread *thread);

void sampled_timing_clear(const struct rank_site *site);
