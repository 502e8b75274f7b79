/* Tells the work and the waiting that recur in every step from what varies between steps.
 *
 * A rank that is late once delays its neighbours, they delay theirs in the next step, and so on.
 * While this wave travels, each rank waits for one that is only doing its usual work, as in a
 * dependency chain. So a wait that is not usual is followed back one step, to see whether varying
 * work has set it off. */
#include <stdlib.h>

#include "reporter/analysis/waiting/steps.h"

/* A time is steady up to the length that this share of its like falls short of. */
#define STEADY_QUANTILE 0.1

enum {
	MAX_CALLS_PER_STEP = 64
};

/* Calls are alike if they have the same call site, and so have the calls before them. */
static int by_stretch(const struct sampled_call *a, const struct sampled_call *b)
{
	return ORDER((uintptr_t)a->site, (uintptr_t)b->site)
		       ?: ORDER((uintptr_t)a[-1].site, (uintptr_t)b[-1].site);
}

#define call_at(pointer) (*(struct sampled_call *const *)(pointer))

static int by_stretch_and_work(const void *a, const void *b)
{
	return by_stretch(call_at(a), call_at(b))
		       ?: ORDER(call_work_before_s(call_at(a)), call_work_before_s(call_at(b)));
}

static int by_waiting(const void *a, const void *b)
{
	return ORDER(call_at(a)->min_wait_s, call_at(b)->min_wait_s);
}

static int by_release(const void *a, const void *b)
{
	return ORDER(call_release_s(call_at(a)), call_release_s(call_at(b)));
}

/* The COUNT CALLS are alike, and sorted by their work. */
static void set_steady_times(struct sampled_call **calls, unsigned count)
{
	unsigned quantile = (unsigned)(STEADY_QUANTILE * count);
	double work_s = call_work_before_s(calls[quantile]);

	qsort(calls, count, sizeof(void *), by_waiting);
	for (unsigned i = 0; i < count; i++) {
		calls[i]->steady_work_s = work_s;
		calls[i]->steady_wait_s = calls[quantile]->min_wait_s;
	}
}

/* The work before the first call of a series may have begun earlier than the series says. */
static void find_steady_times(const struct sampled_rank *rank)
{
	g_autoptr(GPtrArray) list = g_ptr_array_new();
	struct sampled_call **calls;

	array_for_each(const struct series, series, rank->series)
		series_for_each_call(call, series)
			if (call > series->first && call[-1].site)
				g_ptr_array_add(list, call);
	g_ptr_array_sort(list, by_stretch_and_work);
	calls = (struct sampled_call **)list->pdata;
	for (unsigned first = 0, end = 1; first < list->len; end++) {
		if (end < list->len && by_stretch(calls[first], calls[end]) == 0)
			continue;
		set_steady_times(calls + first, end - first);
		first = end;
	}
}

/* Returns when the step that leads to WAITER has begun: at the end of the last call from the same
 * call site, not counting those that come directly before it. */
static double start_of_step_s(const struct sampled_call *waiter)
{
	const struct sampled_call *call = waiter;

	while (!(call->flags & CALL_FOLLOWS_GAP) && waiter - call < MAX_CALLS_PER_STEP &&
	       (call == waiter || call->site != waiter->site ||
		waiter->start_s - call->end_s < RANK_LONG_CALL_NS / 1e9))
		call--;
	return call == waiter ? call->start_s : call->end_s;
}

/* The calls that were released earlier must have their shares. */
static void set_varying_share(struct sampled_call *waiter)
{
	const struct series *other = waiter->releaser;
	double from_s = start_of_step_s(waiter);
	double to_s = call_release_s(waiter);
	const struct sampled_call *last = series_call_at(other, to_s);
	double varying_s = 0;

	for (const struct sampled_call *call = last;
	     call > other->first && call->end_s > from_s && last - call < MAX_CALLS_PER_STEP;
	     call--)
		varying_s += call_varying_work_s(call, from_s, to_s) +
			     call->varying_share *
				     overlap_s(from_s, to_s, call->start_s, call_release_s(call));
	waiter->varying_share = CLAMP(waiter->min_wait_s - waiter->steady_wait_s, 0, varying_s) /
				waiter->min_wait_s;
}

void variation_find(struct call_sample *sample)
{
	g_autoptr(GPtrArray) waiters = g_ptr_array_new();

	pointers_for_each(const struct sampled_rank, rank, sample->ranks)
		find_steady_times(rank);
	sample_for_each_series(series, sample)
		series_for_each_call(call, series)
			if (call->releaser)
				g_ptr_array_add(waiters, call);
	g_ptr_array_sort(waiters, by_release);
	pointers_for_each(struct sampled_call, waiter, waiters)
		set_varying_share(waiter);
}
