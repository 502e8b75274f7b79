#include "interposer/recording/sampled_timing.h"

#include "interposer/rank_file/clock.h"
#include "interposer/recording/excerpts.h"
#include "interposer/util/options.h"

enum {
	MIN_CALLS = 1024,
	LONG_CALL_NS = 30000,
	/* Where calls are further apart, timing them all costs under half a percent. */
	MAX_PERIOD_NS = 6000,
	/* Timed calls before a first stride; more than a halo exchange posts in a row. */
	CALLS_TO_JUDGE = 64,
	MIN_STRIDE = 16,
	/* A stride has up to 31 more calls, so as not to keep step with any cycle in the MPI. */
	STRIDE_JITTER_BITS = 5,
	/* Calls that follow each other more closely get a longer stride. */
	SHORT_PERIOD_NS = 200,
	LONGER_STRIDE_BITS = 2,
	/* Strides stop while the long calls exceed 1/32 of the site's time plus 1/64 of the
	 * run's. */
	PARTS_OF_SITE = 32,
	PARTS_OF_RUN = 64,
};

uint64_t sampled_timing_min_calls = UINT64_MAX;

static uint64_t long_call_ticks, max_period_ticks, short_period_ticks;

/* The offset of the newest state of the main thread's call sites, which are linked in a list. */
static uint32_t latest_of_main_thread;

void sampled_timing_start(void)
{
	if (!clock_uses_counter || options.keeps_trace)
		return;
	long_call_ticks = clock_ticks_of(LONG_CALL_NS, arena->before_init);
	max_period_ticks = clock_ticks_of(MAX_PERIOD_NS, arena->before_init);
	short_period_ticks = clock_ticks_of(SHORT_PERIOD_NS, arena->before_init);
	sampled_timing_min_calls = MIN_CALLS;
}

/* Lets the next calls skip the clock. TICKS is the time of the call that stands for them, and
 * PERIOD_TICKS the mean time from one call to the next. */
static void start_stride(struct rank_sampled_timing *timing, struct rank_call_stats *stats,
			 uint64_t ticks, uint64_t period_ticks)
{
	/* A timed call includes up to one read of the counter, which the others are spared. */
	uint64_t read_ticks = clock_read_ticks - clock_overhead_ticks;
	unsigned more_bits = period_ticks < short_period_ticks ? LONGER_STRIDE_BITS : 0;
	uint32_t stride = (MIN_STRIDE << more_bits) +
			  (uint32_t)hash_slot(timing->last_ticks, STRIDE_JITTER_BITS + more_bits);

	/* No call counts for more than the time from one to the next. The rest is carried over. */
	timing->carried_ticks += (ticks > read_ticks ? ticks - read_ticks : 0) * stride;
	timing->call_ticks = timing->carried_ticks < period_ticks * stride
				     ? (uint32_t)timing->carried_ticks / stride
				     : (uint32_t)period_ticks;
	timing->carried_ticks -= (uint64_t)timing->call_ticks * stride;
	if (timing->call_ticks < stats->min_ticks)
		stats->min_ticks = timing->call_ticks;
	if (!timing->has_estimates) {
		__atomic_fetch_or(&arena->flags, RANK_HAS_ESTIMATES, __ATOMIC_RELAXED);
		timing->has_estimates = true;
	}
	timing->is_sampling = true;
	timing->calls_left = (uint16_t)stride;
	timing->due_ticks = timing->last_ticks + 2 * period_ticks * timing->calls_left;
}

struct rank_sampled_timing *sampled_timing_decide(struct rank_call_stats *stats, uint64_t ticks,
						  uint64_t end_ticks)
{
	struct rank_site *site = stats_site(stats);
	struct rank_sampled_timing *timing = arena_at(site->sampled_timing);
	uint64_t calls;
	uint64_t since_ticks;
	bool was_sampling;

	if (unlikely(!site->sampled_timing)) {
		timing = arena_add_optional(RANK_RECORD_SAMPLED_TIMING, sizeof(*timing));
		if (!timing)
			return NULL;
		timing->last_count = stats->count - 1;
		store_shared(site->sampled_timing, arena_offset(timing));
		if (!site->is_of_other_thread) {
			timing->earlier = latest_of_main_thread;
			latest_of_main_thread = site->sampled_timing;
		}
	}
	calls = stats->count - timing->last_count;
	was_sampling = timing->is_sampling;
	if (!was_sampling && calls < CALLS_TO_JUDGE && ticks <= long_call_ticks)
		return timing;
	timing->is_sampling = false;
	since_ticks = end_ticks - timing->last_ticks;
	timing->last_count = stats->count;
	timing->last_ticks = end_ticks;
	if (ticks > long_call_ticks) {
		/* If long calls take a notable part of the run, another comes before
		 * resume_ticks. */
		timing->long_ticks += ticks;
		if (was_sampling)
			timing->resume_ticks = end_ticks + ticks * PARTS_OF_RUN;
	} else if ((!excerpts_are_open() || site_times_of(stats)->is_poll) &&
		   since_ticks < calls * max_period_ticks && end_ticks > timing->resume_ticks &&
		   timing->long_ticks <= stats->ticks / PARTS_OF_SITE +
						 (end_ticks - arena->start.ticks) / PARTS_OF_RUN) {
		start_stride(timing, stats, ticks, (uint32_t)since_ticks / (uint32_t)calls);
	}
	return timing;
}

uint64_t sampled_timing_next_decision(const struct rank_sampled_timing *timing)
{
	if (!timing)
		return sampled_timing_min_calls;
	return timing->is_sampling ? 0 : timing->last_count + CALLS_TO_JUDGE;
}

void sampled_timing_check_poll(struct rank_sampled_timing *timing, const struct rank_thread *thread)
{
	uint64_t due_ticks =
		timing->due_ticks > thread->last_ticks ? timing->due_ticks : thread->last_ticks;
	uint64_t now_ticks = counter_ticks();

	if (now_ticks > due_ticks + long_call_ticks) {
		timing->long_ticks += now_ticks - due_ticks;
		timing->calls_left = 0;
	}
}

void sampled_timing_end_strides(void)
{
	for (uint32_t offset = latest_of_main_thread; offset;) {
		struct rank_sampled_timing *timing = arena_at(offset);

		timing->calls_left = 0;
		offset = timing->earlier;
	}
}

void sampled_timing_clear(const struct rank_site *site)
{
	struct rank_sampled_timing *timing = arena_at(site->sampled_timing);

	if (site->sampled_timing && timing->record.kind == RANK_RECORD_SAMPLED_TIMING)
		*timing = (struct rank_sampled_timing){.record = timing->record,
						       .earlier = timing->earlier};
}
