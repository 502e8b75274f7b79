#include "interposer/recording/call.h"

#include "interposer/rank_file/timeline.h"
#include "interposer/recording/callers.h"
#include "interposer/recording/excerpts.h"

bool recording;

/* NOLINTNEXTLINE(readability-non-const-parameter): the exchange writes to it */
static void extend_bound(uint64_t *bound, uint64_t value, bool upwards)
{
	uint64_t seen = __atomic_load_n(bound, __ATOMIC_RELAXED);

	while ((upwards ? value > seen : value < seen) &&
	       !__atomic_compare_exchange_n(bound, &seen, value, true, __ATOMIC_RELAXED,
					    __ATOMIC_RELAXED))
		;
}

static void add_to_shared(struct rank_call_stats *stats, uint64_t ticks, uint64_t bytes)
{
	extend_bound(&stats->min_ticks, ticks, false);
	extend_bound(&stats->max_ticks, ticks, true);
	extend_bound(&stats->min_bytes, bytes, false);
	extend_bound(&stats->max_bytes, bytes, true);
	__atomic_fetch_add(&stats->ticks, ticks, __ATOMIC_RELAXED);
	__atomic_fetch_add(&stats->bytes, bytes, __ATOMIC_RELAXED);
	__atomic_fetch_add(&stats->count, 1, __ATOMIC_RELEASE);
}

static void add_to_own(struct rank_call_stats *stats, uint64_t ticks, uint64_t bytes)
{
	if (ticks < stats->min_ticks)
		stats->min_ticks = ticks;
	if (ticks > stats->max_ticks)
		stats->max_ticks = ticks;
	if (bytes != stats->min_bytes || bytes != stats->max_bytes)
		sizes_count_varying(stats, bytes);
	call_count(stats, ticks, bytes);
}

void call_add(struct rank_call_stats *stats, uint64_t ticks, uint64_t bytes)
{
	if (stats_is_own(stats))
		add_to_own(stats, ticks, bytes);
	else
		add_to_shared(stats, ticks, bytes);
}

static void bring_forward(uint64_t *deadline_ticks, uint64_t ticks)
{
	if (ticks < *deadline_ticks)
		*deadline_ticks = ticks;
}

/* A user-level thread may have begun its call on another kernel thread than the one that ends it.
 */
static void add_to_samples(struct rank_thread *thread, const struct ended_call *call)
{
	if (thread != this_thread.record || !threads_is_first()) {
		this_thread.min_cold_ticks = this_thread.min_cold_poll_ticks =
			site_times_long_ticks;
	} else if (!this_thread.is_busy) {
		/* A signal handler that calls MPI must not come here while we are. */
		this_thread.is_busy = true;
		bring_forward(&thread->next_update_ticks, excerpts_add_call(thread, call));
		bring_forward(&thread->next_update_ticks, callers_add_call(call));
		this_thread.is_busy = false;
	}
	if (this_thread.record)
		threads_set_min_cold_ticks(this_thread.min_cold_ticks,
					   this_thread.min_cold_poll_ticks);
}

uint64_t call_end(struct rank_thread *thread, struct rank_call_stats *stats, uint64_t end_ticks,
		  uint64_t bytes)
{
	uint64_t ticks =
		rank_ticks_between(arena, thread->last_ticks + clock_overhead_ticks, end_ticks);
	struct ended_call call;

	call_leave_mpi(thread, end_ticks, ticks);
	if (end_ticks >= thread->next_update_ticks)
		timeline_update(thread, ticks);
	call_add(stats, ticks, bytes);
	this_thread.bytes = bytes;
	call = site_times_add(thread, stats, ticks);
	add_to_samples(thread, &call);
	return ticks;
}

int call_fail(struct rank_thread *thread, struct rank_call_stats *stats, uint64_t end_ticks,
	      int result)
{
	call_end(thread, stats, end_ticks, 0);
	return result;
}

void call_end_without_bytes(const struct call *call)
{
	if (call->stats)
		call_end(call->thread, call->stats, clock_ticks(), 0);
}

static void end_call_in_progress(uint64_t end_ticks)
{
	struct rank_site *site = arena_at(this_thread.record->in_call);

	call_end(this_thread.record, &site->stats, end_ticks, 0);
}

__attribute__((used)) _Unwind_Reason_Code call_personality(int version, _Unwind_Action actions,
							   uint64_t class,
							   struct _Unwind_Exception *exception,
							   struct _Unwind_Context *context)
{
	if (actions & _UA_CLEANUP_PHASE) {
		if (active_library && this_thread.record && this_thread.record->in_call)
			end_call_in_progress(clock_ticks());
		this_thread.is_in_transition = false;
		this_thread.traced_frame = NULL;
	}
	return _URC_CONTINUE_UNWIND;
}

/* A cached call from C does not note its return address, since its call site's key has that. */
static bool frame_is_intact(const struct rank_thread *thread)
{
	const struct hot_state *state = hot_state_of(thread);
	const struct rank_site *site = arena_at(thread->in_call);

	return state->frame[1] == state->return_address ||
	       state->frame[1] == (word)origin_caller(site->stats.key);
}

/* Returns whether the thread is inside another recorded call. An error handler may have left that
 * call by longjmp(), which we do not see. The call is known to be over if its frame is not above
 * ours, or has been overwritten. It is then counted with no time, since its length is lost. */
static bool is_nested(const word *frame)
{
	if (!this_thread.record || !this_thread.record->in_call)
		return false;
	if (hot_state_of(this_thread.record)->frame > frame && frame_is_intact(this_thread.record))
		return true;
	end_call_in_progress(this_thread.record->last_ticks);
	return false;
}

static bool may_record(const word *frame)
{
	return load_shared(recording) && !this_thread.is_busy && !is_nested(frame);
}

uint64_t call_claim_origin(uint64_t origin)
{
	if (!this_thread.fortran_origin)
		return origin;
	if (!is_fortran_counterpart(origin))
		return 0;
	origin = origin_at_fortran_caller(origin);
	this_thread.fortran_origin = 0;
	return origin;
}

carried_origin call_key_by_stack(carried_origin from)
{
	uint64_t origin = origin_of(from);
	struct stack stack;

	if (!this_thread.hot_index || this_thread.record->in_call || this_thread.is_busy ||
	    !load_shared(recording))
		return from;
	this_thread.true_origin = origin;
	this_thread.true_fortran_origin = this_thread.fortran_origin;
	origin = call_claim_origin(origin);
	if (!origin)
		return from;
	this_thread.is_busy = true;
	sites_take_stack(&stack, origin_caller(origin));
	this_thread.is_busy = false;
	origin = this_thread.stack_key = sites_key(origin, &stack);
	return origin_carry(origin_entry(origin), origin_caller(origin));
}

/* Undoes call_key_by_stack(), since the slow path needs the real return address. */
static uint64_t true_origin(uint64_t origin)
{
	if (origin != this_thread.stack_key)
		return origin;
	this_thread.fortran_origin = this_thread.true_fortran_origin;
	return this_thread.true_origin;
}

struct call call_prepare(uint64_t origin_or_key, const word *frame)
{
	uint64_t origin = true_origin(origin_or_key);
	uint64_t users_origin = call_claim_origin(origin);
	struct target target = lookup_target(origin);
	struct call call = {
		.next = target.function,
		.to_active_mpi = lookup_is_active(target.library),
	};
	bool has_other_target = call.next != load_shared(active_functions[origin_entry(origin)]);

	if (!call.to_active_mpi || !users_origin || !may_record(frame))
		return call;
	call.stats = sites_find(users_origin, has_other_target ? SITE_KEY_OTHER_TARGET : 0);
	call.thread = this_thread.record;
	call_set_current(call.thread, call.stats);
	return call;
}

struct call call_begin(uint64_t origin, const word *frame)
{
	struct call call = call_prepare(origin, frame);

	call_start(&call, frame);
	return call;
}

void call_count_empty(uint64_t origin, const word *frame)
{
	if (may_record(frame))
		call_add(sites_find(origin, 0), 0, 0);
}
