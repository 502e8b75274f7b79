/* Calls that return at once, from a site that makes very many. Two clock reads would cost more than
 * such a call, so one in 32 or 128 is timed, and stands for those that follow it.
 *
 * A long call among the others would be missed. A site is therefore timed in full for as long as
 * the long calls that it has shown add up to a notable part of its time and the run's. */
#pragma once

#include "interposer/recording/call.h"
#include "interposer/recording/sites.h"

/* That a site must have made. Beyond reach where every call is to be timed. */
extern INTERNAL uint64_t quick_least_calls;

void quick_start(void);

/* The site's record, if this call is to go without the clock. Else NULL. */
HOT struct rank_sampled_timing *quick_take(const struct rank_call_stats *stats)
{
	uint32_t offset = stats_site(stats)->sampled_timing;
	struct rank_sampled_timing *quick = arena_at(offset);

	if (!offset || unlikely(!quick->calls_left))
		return NULL;
	quick->calls_left--;
	return quick;
}

/* A loop that polls stays at one site, so the thread remembers that, and skips the look-up. */
HOT struct rank_sampled_timing *quick_take_poll(struct rank_call_stats *stats)
{
	struct rank_sampled_timing *quick = quick_take(stats);

	if (quick) {
		this_thread.polled_origin = stats->key;
		this_thread.polled_stats = stats;
		this_thread.polled_quick = quick;
	}
	return quick;
}

HOT bool quick_is_again(carried_origin from)
{
	return origin_of(from) == this_thread.polled_origin;
}

/* Then this stands for call_admit() and quick_take(). A reset changes the tally's key. */
HOT struct rank_sampled_timing *quick_take_again(uint64_t origin, struct call *call)
{
	struct rank_sampled_timing *quick = this_thread.polled_quick;

	call->stats = this_thread.polled_stats;
	if (unlikely(!call_may_be_hot(origin, call) || this_thread.fortran_origin ||
		     call->stats->key != origin || !quick->calls_left))
		return NULL;
	quick->calls_left--;
	call_announce(call->thread, call->stats);
	return quick;
}

void quick_review_busy_site(struct rank_call_stats *stats, uint64_t ticks, uint64_t end_ticks);

/* After a call on the hot path that was timed. */
HOT void quick_review(struct rank_call_stats *stats, uint64_t ticks, uint64_t end_ticks)
{
	if (stats->count >= quick_least_calls)
		quick_review_busy_site(stats, ticks, end_ticks);
}

/* After a poll that was not timed, and has found something. It may have copied a large message. */
void quick_check_find(struct rank_sampled_timing *quick, const struct rank_thread *thread);

void quick_clear(const struct rank_site *site);
