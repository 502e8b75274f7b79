#include "interposer/rank_file/timeline.h"

#include "interposer/rank_file/arena.h"
#include "interposer/rank_file/clock.h"

static const struct rank_timeline_state first_state = {.shift = 10};

/* A call that ends this long after its thread's last update leaves the hot path. So does,
 * therefore, any call that has spanned a suspension, and call_end() then takes the suspension out
 * of its time. */
enum {
	MAX_UPDATE_GAP_NS = 100000000
};

static uint64_t max_update_gap_ticks;
static struct rank_timeline *timeline;
static struct rank_thread *first_thread;

static void publish(struct rank_timeline_state state)
{
	__atomic_store(&timeline->state, &state, __ATOMIC_RELEASE);
}

void timeline_start(struct rank_thread *thread)
{
	timeline = arena_prepare(RANK_RECORD_TIMELINE, sizeof(*timeline), ARENA_GENERAL);
	first_thread = thread;
	max_update_gap_ticks = clock_ticks_of(MAX_UPDATE_GAP_NS, arena->before_init);
	publish(first_state);
	arena_publish(&timeline->record);
}

/* Copies every second point to the other array, so that a kill cannot leave a mixture of two
 * steps. */
static struct rank_timeline_state double_step(struct rank_timeline_state state)
{
	for (unsigned i = 0; i < state.count / 2U; i++)
		timeline->points[!state.side][i] = timeline->points[state.side][2 * i + 1];
	state = (struct rank_timeline_state){state.count / 2, state.shift + 1, !state.side};
	publish(state);
	return state;
}

void timeline_update(struct rank_thread *thread, uint64_t ticks)
{
	uint64_t end_ticks = rank_measured_ticks(arena, thread->last_ticks);
	struct rank_timeline_state state;
	uint64_t left_ticks;

	thread->next_update_ticks = thread->last_ticks + max_update_gap_ticks;
	if (thread != first_thread)
		return;
	state = timeline->state;
	while (end_ticks >> state.shift > RANK_TIMELINE_POINTS)
		state = double_step(state);
	for (; state.count < end_ticks >> state.shift; state.count++) {
		uint64_t later_ticks = end_ticks - ((state.count + UINT64_C(1)) << state.shift);

		timeline->points[state.side][state.count] =
			thread->mpi_ticks - (later_ticks < ticks ? later_ticks : ticks);
	}
	publish(state);
	left_ticks = ((state.count + UINT64_C(1)) << state.shift) - end_ticks;
	if (left_ticks < max_update_gap_ticks)
		thread->next_update_ticks = thread->last_ticks + left_ticks;
}

void timeline_clear(struct rank_thread *thread)
{
	if (thread == first_thread)
		publish(first_state);
	thread->next_update_ticks = 0;
}

void timeline_expire(void)
{
	store_shared(first_thread->next_update_ticks, 0);
}
