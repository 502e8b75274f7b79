#include "interposer/recording/site_times.h"

#include "interposer/rank_file/clock.h"

uint64_t site_times_long_ticks;

static uint64_t resumed_ticks;

void site_times_start(void)
{
	site_times_long_ticks = clock_ticks_of(RANK_LONG_CALL_NS, arena->before_init);
}

static void add_long_call(struct rank_site_times *times, uint64_t ticks)
{
	uint64_t limit_ticks = site_times_long_ticks * RANK_LONG_CLASS_FACTOR;
	unsigned class = 0;

	for (; class + 1 < RANK_LONG_CLASSES && ticks >= limit_ticks; ++class)
		limit_ticks *= RANK_LONG_CLASS_FACTOR;
	times->long_ticks[class] += ticks;
}

/* This is the weighted majority vote of Boyer and Moore. Only the calls that leave the hot path
 * vote, but those include every call that follows a long stretch of work. */
static void vote_for_previous(struct rank_site_times *times, const struct ended_call *call)
{
	if (times->previous_line == call->previous_line) {
		times->lead_ticks += call->work_ticks;
	} else if (times->lead_ticks > call->work_ticks) {
		times->lead_ticks -= call->work_ticks;
	} else {
		times->lead_ticks = call->work_ticks - times->lead_ticks;
		times->previous_line = call->previous_line;
	}
}

/* Takes any suspension out of WORK_TICKS, and what lies before the profile was last resumed. */
static int64_t without_breaks(struct ended_call *call, int64_t work_ticks)
{
	uint64_t end_ticks = call->start_ticks + call->ticks;
	uint64_t from_ticks = call->start_ticks - (uint64_t)work_ticks;
	uint64_t since_ticks = load_shared(resumed_ticks);
	uint64_t measured_ticks;

	if (work_ticks <= 0)
		return work_ticks;
	if ((int64_t)(from_ticks - since_ticks) < 0)
		from_ticks = since_ticks;
	measured_ticks = rank_ticks_between(arena, from_ticks, end_ticks);
	call->follows_break = measured_ticks != (uint64_t)work_ticks + call->ticks;
	return measured_ticks > call->ticks ? (int64_t)(measured_ticks - call->ticks) : 0;
}

struct ended_call site_times_add(const struct rank_thread *thread,
				 const struct rank_call_stats *stats, uint64_t ticks)
{
	const struct rank_call_stats *previous = hot_state_of(thread)->previous_stats;
	struct ended_call call = {stats, thread->last_ticks - ticks, ticks,
				  .previous_line = previous ? site_times_line(previous) : 0};
	int64_t work_ticks =
		without_breaks(&call, site_times_take_work(thread, stats, thread->last_ticks));
	struct rank_site_times *times = site_times_of(stats);

	call.work_ticks = work_ticks > 0 ? (uint64_t)work_ticks : 0;
	if (!stats_is_own(stats))
		return call;
	call.is_poll = times->is_poll;
	times->work_before_ticks += work_ticks;
	vote_for_previous(times, &call);
	if (ticks >= site_times_long_ticks)
		add_long_call(times, ticks);
	return call;
}

void site_times_resume(uint64_t now_ticks)
{
	store_shared(resumed_ticks, now_ticks);
}

void site_times_clear(const struct rank_call_stats *stats)
{
	struct rank_site_times *times = site_times_of(stats);

	*times = (struct rank_site_times){times->record, .is_poll = times->is_poll};
}
