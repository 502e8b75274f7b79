#include "interposer/recording/sampled_timing.h"

#include "interposer/rank_file/clock.h"
#include "interposer/util/options.h"

enum {
	LEAST_CALLS = 1024,
	LONG_CALL_NS = 30000,
	/* Where calls are further apart, timing them all costs under half a percent. */
	LONGEST_PERIOD_NS = 6000,
	CALLS_TO_JUDGE = 64, /* more than a halo exchange posts in a row */
	LEAST_STRIDE = 16, /* and up to 31 more, so as not to keep step with the library's habits */
	/* Calls that follow each other more closely get a longer stride. */
	SHORT_PERIOD_NS = 200,
	LONGER_STRIDE_BITS = 2,
	/* What is missed may be this small a part of the site's time and of the run's. */
	PARTS_OF_SITE = 32,
	PARTS_OF_RUN = 64,
};

uint64_t quick_least_calls = UINT64_MAX;

static uint64_t long_call_ticks, longest_period_ticks, short_period_ticks;

void quick_start(void)
{
	if (!clock_uses_counter || options.traces)
		return;
	long_call_ticks = clock_ticks_of(LONG_CALL_NS, arena->before_init);
	longest_period_ticks = clock_ticks_of(LONGEST_PERIOD_NS, arena->before_init);
	short_period_ticks = clock_ticks_of(SHORT_PERIOD_NS, arena->before_init);
	quick_least_calls = LEAST_CALLS;
}

static void grant(struct rank_sampled_timing *quick, struct rank_call_stats *stats, uint64_t ticks,
		  uint64_t period_ticks)
{
	/* A timed call includes up to one read of the counter, which the others are spared. */
	uint64_t read_ticks = clock_read_ticks - clock_own_ticks;
	unsigned more_bits = period_ticks < short_period_ticks ? LONGER_STRIDE_BITS : 0;
	uint32_t stride =
		(LEAST_STRIDE << more_bits) + (uint32_t)hash_slot(quick->last_ticks, 5 + more_bits);

	/* No call counts for more than the time from one to the next. The rest is carried over. */
	quick->owed_ticks += (ticks > read_ticks ? ticks - read_ticks : 0) * stride;
	quick->call_ticks = quick->owed_ticks < period_ticks * stride
				    ? (uint32_t)quick->owed_ticks / stride
				    : period_ticks;
	quick->owed_ticks -= quick->call_ticks * stride;
	if (quick->call_ticks < stats->min_ticks)
		stats->min_ticks = quick->call_ticks;
	if (!quick->has_estimates) {
		__atomic_fetch_or(&arena->flags, RANK_HAS_ESTIMATES, __ATOMIC_RELAXED);
		quick->has_estimates = true;
	}
	quick->is_sampling = true;
	quick->calls_left = (uint16_t)stride;
	quick->due_ticks = quick->last_ticks + 2 * period_ticks * quick->calls_left;
}

void quick_review_busy_site(struct rank_call_stats *stats, uint64_t ticks, uint64_t end_ticks)
{
	struct rank_site *site = stats_site(stats);
	struct rank_sampled_timing *quick = arena_at(site->sampled_timing);
	uint64_t calls;
	uint64_t since_ticks;
	bool was_sampling;

	if (unlikely(!site->sampled_timing)) {
		quick = arena_take_detail(RANK_RECORD_SAMPLED_TIMING, sizeof(*quick));
		if (!quick)
			return;
		quick->last_count = stats->count - 1;
		store_shared(site->sampled_timing, arena_offset(quick));
	}
	calls = stats->count - quick->last_count;
	was_sampling = quick->is_sampling;
	if (!was_sampling && calls < CALLS_TO_JUDGE && ticks <= long_call_ticks)
		return;
	quick->is_sampling = false;
	since_ticks = end_ticks - quick->last_ticks;
	quick->last_count = stats->count;
	quick->last_ticks = end_ticks;
	if (ticks > long_call_ticks) {
		/* If such calls are notable, another comes within this time. */
		quick->long_ticks += ticks;
		if (was_sampling)
			quick->trusted_ticks = end_ticks + ticks * PARTS_OF_RUN;
	} else if (since_ticks < calls * longest_period_ticks && end_ticks > quick->trusted_ticks &&
		   quick->long_ticks <= stats->ticks / PARTS_OF_SITE +
						(end_ticks - arena->start.ticks) / PARTS_OF_RUN) {
		grant(quick, stats, ticks, (uint32_t)since_ticks / (uint32_t)calls);
	}
}

void quick_check_find(struct rank_sampled_timing *quick, const struct rank_thread *thread)
{
	uint64_t due_ticks =
		quick->due_ticks > thread->last_ticks ? quick->due_ticks : thread->last_ticks;
	uint64_t now_ticks = counter_ticks();

	if (now_ticks > due_ticks + long_call_ticks) {
		quick->long_ticks += now_ticks - due_ticks;
		quick->calls_left = 0;
	}
}

void quick_clear(const struct rank_site *site)
{
	struct rank_sampled_timing *quick = arena_at(site->sampled_timing);

	if (site->sampled_timing && quick->record.kind == RANK_RECORD_SAMPLED_TIMING)
		*quick = (struct rank_sampled_timing){.record = quick->record};
}
