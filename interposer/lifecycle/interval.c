#include "interposer/lifecycle/interval.h"

#include "interposer/rank_file/timeline.h"
#include "interposer/recording/call.h"
#include "interposer/recording/regions.h"
#include "interposer/sampler/sampler.h"
#include "interposer/trace/events.h"
#include "interposer/util/options.h"
#include "interposer/util/system.h"

enum level {
	LEVEL_LEAVE_REGION = -1,
	LEVEL_STOP,
	LEVEL_START,
	LEVEL_RESET
};

static struct lock lock;
static bool is_open;

static bool is_paused(void)
{
	return arena->interval & RANK_INTERVAL_PAUSED;
}

static void set_interval(bool pauses, uint64_t measured_ticks, uint64_t now_ticks)
{
	uint64_t all_ticks = rank_ticks_between(arena, arena->start.ticks, now_ticks);

	if (measured_ticks > all_ticks)
		measured_ticks = all_ticks;
	store_shared(arena->interval,
		     pauses ? measured_ticks | RANK_INTERVAL_PAUSED : all_ticks - measured_ticks);
	site_times_resume(now_ticks);
	timeline_expire();
	store_shared(recording, !pauses);
	threads_forget_cached_calls();
}

void interval_open(void)
{
	sampler_start();
	lock_take(&lock);
	if (arena->end.ticks) {
		uint64_t measured_ticks = rank_measured_ticks(arena, arena->end.ticks);

		store_shared(arena->end.ticks, 0);
		set_interval(is_paused(), measured_ticks, clock_ticks());
	} else {
		arena->start = clock_read_pair();
		set_interval(options.starts_paused, 0, arena->start.ticks);
	}
	store_shared(is_open, true);
	lock_release(&lock);
}

void interval_close(void)
{
	struct clock_pair end;

	lock_take(&lock);
	interval_abandon();
	regions_update();
	end = clock_read_pair();
	arena->end.monotonic_ns = end.monotonic_ns;
	store_shared(arena->end.ticks, end.ticks);
	lock_release(&lock);
	sampler_stop();
}

void interval_abandon(void)
{
	store_shared(is_open, false);
	store_shared(recording, false);
	threads_forget_cached_calls();
}

static void apply_level(int level)
{
	uint64_t now_ticks = clock_ticks();

	if (level == LEVEL_RESET) {
		sites_reset();
		regions_reset();
		sampler_reset();
		events_reset();
		set_interval(is_paused(), 0, now_ticks);
	} else if (level == (is_paused() ? LEVEL_START : LEVEL_STOP)) {
		set_interval(level == LEVEL_STOP, rank_measured_ticks(arena, now_ticks), now_ticks);
	}
}

/* Returns false if the call names no region. */
static bool mark_region(int level, word name_address, size_t name_bytes)
{
	char name[RANK_REGION_NAME_BYTES];
	PRESERVE_STATE;

	if (!options.has_regions || (level != LEVEL_START && level != LEVEL_LEAVE_REGION) ||
	    !regions_read_name(name, name_address, name_bytes))
		return false;
	if (threads_is_first())
		regions_mark(name, level == LEVEL_START);
	return true;
}

void interval_control(int level, word name_address, size_t name_bytes)
{
	if (!load_shared(is_open) || options.ignores_pcontrol || this_thread.is_busy)
		return;
	/* A program may well switch the profile on from a signal handler. */
	this_thread.is_busy = true;
	lock_take(&lock);
	if (is_open && !mark_region(level, name_address, name_bytes))
		apply_level(level);
	lock_release(&lock);
	this_thread.is_busy = false;
}
