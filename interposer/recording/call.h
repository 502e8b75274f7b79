/* Timing and counting a call.
 *
 * The hot path is two counter reads and one look-up, and calls nothing before it calls MPI, so the
 * arguments stay in their registers. It serves a site that the thread has called before. All else
 * takes the slow path: a first call, a nested one, a new peer, a full file, a machine
 * without a counter. */
#pragma once

#include <unwind.h>

#include "interposer/loading/lookup.h"
#include "interposer/rank_file/clock.h"
#include "interposer/rank_file/sizes.h"
#include "interposer/rank_file/threads.h"
#include "interposer/recording/sites.h"

struct call {
	void *next;		       /* the function to call */
	struct rank_call_stats *stats; /* NULL if the call is not recorded */
	/* Not taken from this_thread afterwards: a user-level thread may return on another one. */
	struct rank_thread *thread;
	bool to_active_mpi; /* it goes to the MPI that is being recorded, whether or not it is
			       itself */
};

/* Whether calls to the live MPI are counted now. */
extern INTERNAL bool recording;

/* The wrapper's frame, for the functions that start a call. */
#define FRAME ((const word *)__builtin_frame_address(0))

/* If stacks are kept: returns the key of the call's stack, which the hot path takes for an origin.
 * call_prepare() gets the true one back. */
carried_origin call_key_by_stack(carried_origin from);

/* The slow path. Finds the function, and the tally if the call is to be recorded. */
struct call call_prepare(uint64_t origin_or_key, const word *frame);
/* The same, and then call_start(). */
struct call call_begin(uint64_t origin, const word *frame);
/* Returns how long the call took. */
uint64_t call_end(struct rank_thread *thread, struct rank_call_stats *stats, uint64_t end_ticks,
		  uint64_t bytes);

/* For a recorded call that has returned an error, which this returns. */
COLD int call_fail(struct rank_thread *thread, struct rank_call_stats *stats, uint64_t end_ticks,
		   int result);

/* For any call that has been started, recorded or not. */
void call_end_without_bytes(const struct call *call);

/* The origin to record for a C entry: that of the Fortran call whose twin it is, or else its own.
 * 0 if a binding or a profiler makes the call while it handles another. */
uint64_t call_claim_origin(uint64_t origin);

/* Counts a call that returned at once, without reaching its C twin. */
void call_count_empty(uint64_t origin, const word *frame);

/* Adds one call to any tally, without adding to the thread's time in MPI. */
void call_add(struct rank_call_stats *stats, uint64_t ticks, uint64_t bytes);

/* From here on in a wrapper, an exception from an error handler or pthread_cancel() ends the call
 * as it passes. A cleanup attribute would do the same, but needs libgcc_s. */
#define END_CALL_IF_UNWOUND __asm__ volatile(".cfi_personality 0x1b, call_personality")
INTERNAL _Unwind_Reason_Code call_personality(int version, _Unwind_Action actions, uint64_t class,
					      struct _Unwind_Exception *exception,
					      struct _Unwind_Context *context);

HOT bool is_fortran_counterpart(uint64_t origin)
{
	return entry_function(origin_entry(origin ^ this_thread.fortran_origin)) == 0;
}

/* The C entry, which tells a large count from a small one, at Fortran's address. */
HOT uint64_t origin_at_fortran_caller(uint64_t origin)
{
	return origin_make(origin_entry(origin), origin_caller(this_thread.fortran_origin));
}

HOT void call_set_current(struct rank_thread *thread, const struct rank_call_stats *stats)
{
	thread->last_call = arena_offset(stats_site(stats));
	thread->peer_count = 0;
}

HOT void call_note_frame(const word *frame)
{
	this_thread.frame = frame;
	this_thread.return_address = frame[1];
}

/* Follows call_set_current() and call_note_frame(). All else comes before the clock is read, or it
 * would count as MPI's time. */
HOT void call_start_at(struct rank_thread *thread, uint64_t now_ticks)
{
	thread->last_ticks = this_thread.start_ticks = now_ticks;
	store_shared(thread->in_call, thread->last_call);
}

/* In this order, a kill at any point can lose this call but never count it twice. */
HOT void call_leave_mpi(struct rank_thread *thread, uint64_t end_ticks, uint64_t ticks)
{
	thread->in_call = 0;
	thread->last_ticks = end_ticks;
	__atomic_signal_fence(__ATOMIC_RELEASE);
	thread->mpi_ticks += ticks;
}

HOT void call_count(struct rank_call_stats *stats, uint64_t ticks, uint64_t bytes)
{
	stats->ticks += ticks;
	stats->bytes += bytes;
	__atomic_signal_fence(__ATOMIC_RELEASE);
	stats->count++;
}

/* For a thread that has a seat. Fills in CALL's thread and function. */
HOT bool call_may_be_hot(uint64_t origin, struct call *call)
{
	call->thread = this_thread.record;
	call->next = __atomic_load_n(&active_functions[origin_entry(origin)], __ATOMIC_RELAXED);
	return __atomic_load_n(&recording, __ATOMIC_RELAXED) && !call->thread->in_call &&
	       call->next;
}

/* Whether the hot path takes the call. If so, it must be started. */
HOT bool call_prepare_hot(uint64_t origin, struct call *call)
{
	const uint16_t *index = this_thread.hot_index;
	size_t slot;

	if (unlikely(!index || !call_may_be_hot(origin, call)))
		return false;
	if (unlikely(this_thread.fortran_origin)) {
		if (unlikely(!is_fortran_counterpart(origin)))
			return false;
		origin = origin_at_fortran_caller(origin);
	}
	slot = hash_slot_32(origin, SITE_INDEX_BITS);
	while (unlikely(stats_at(index[slot])->key != origin)) {
		if (!index[slot])
			return false;
		slot = (slot + 1) % SITE_INDEX_SLOTS;
	}
	call->stats = stats_at(index[slot]);
	this_thread.fortran_origin = 0;
	call_set_current(call->thread, call->stats);
	return true;
}

HOT void call_start_hot(const struct call *call, const word *frame)
{
	call_note_frame(frame);
	call_start_at(call->thread, counter_ticks());
}

/* For any call that has been admitted or prepared, recorded or not. */
HOT void call_start(const struct call *call, const word *frame)
{
	if (call->stats) {
		call_note_frame(frame);
		call_start_at(call->thread, clock_ticks());
	}
}

/* Should it hang, it counts from the thread's last reading, a few calls ago. */
HOT void call_start_untimed(const struct call *call, const word *frame)
{
	call_note_frame(frame);
	store_shared(call->thread->in_call, call->thread->last_call);
}

HOT void call_count_with_size(struct rank_call_stats *stats, uint64_t ticks, uint64_t bytes)
{
	/* Known when it is compiled, and spares the calls that never have any a comparison. */
	bool has_bytes = !__builtin_constant_p(bytes) || bytes != 0;

	if (has_bytes && unlikely(bytes != stats->min_bytes || bytes != stats->max_bytes))
		sizes_count_varying(stats, bytes);
	call_count(stats, ticks, bytes);
}

/* As call_end(), which it leaves a call to that is unlike the site's earlier ones. */
HOT uint64_t call_end_hot(const struct call *call, uint64_t end_ticks, uint64_t bytes)
{
	struct rank_call_stats *stats = call->stats;
	uint64_t ticks = end_ticks - call->thread->last_ticks - clock_overhead_ticks;

	if (unlikely(ticks < stats->min_ticks || ticks > stats->max_ticks ||
		     end_ticks >= call->thread->next_update_ticks))
		return call_end(call->thread, stats, end_ticks, bytes);
	call_leave_mpi(call->thread, end_ticks, ticks);
	call_count_with_size(stats, ticks, bytes);
	this_thread.bytes = bytes;
	return ticks;
}

HOT void call_end_untimed(const struct call *call, uint64_t ticks, uint64_t bytes)
{
	call->thread->in_call = 0;
	call->thread->mpi_ticks += ticks;
	call_count_with_size(call->stats, ticks, bytes);
}
