/* Times an MPI call, and counts it at its call site (the function and the place that calls it) in
 * the rank file, the memory-mapped file of this rank's statistics. The wrappers that are generated
 * from wrappers/templates/ are made of these functions.
 *
 * The hot path is two reads of the processor's counter (the TSC on x86-64) and one look-up. It
 * calls nothing before it calls MPI, so the arguments stay in their registers. The hot path serves
 * a call site that the thread has used before. All else takes the slow path: a first call, a nested
 * one, a new peer, a full file, a machine without a usable counter. A wrapper calls these
 * functions, with MPI between the second and the third:
 *
 *   hot path:   call_prepare_hot(), call_start_hot(), call_end_hot()
 *   slow path:  call_prepare(), call_start(), call_end()
 *
 * A third path comes before those two, and serves a call that repeats: see call_cache.h.
 *
 * An ORIGIN is the symbol that was called and the return address: see loading/entry.h. The active
 * MPI is the one whose calls are being recorded. A thread's current call is the call that it is in,
 * or was in last. Times are in ticks of rank_file/clock.h. A Fortran call is counted when MPI's
 * Fortran binding calls its counterpart, the C function of the same name: see wrappers/relays.S.
 * util/base.h explains HOT, COLD, INTERNAL, store_shared() and `word`. */
#pragma once

#include <unwind.h>

#include "interposer/loading/lookup.h"
#include "interposer/rank_file/clock.h"
#include "interposer/rank_file/sizes.h"
#include "interposer/rank_file/threads.h"
#include "interposer/recording/site_times.h"
#include "interposer/recording/sites.h"

/* A call in progress, as its wrapper holds it. */
struct call {
	void *next;		       /* the function to forward the call to */
	struct rank_call_stats *stats; /* of its call site; NULL if the call is not recorded */
	/* The calling thread's record. It is not taken from this_thread after the call, because a
	 * user-level thread may return on another kernel thread. */
	struct rank_thread *thread;
	bool to_active_mpi; /* it goes to the active MPI, whether or not it is recorded */
};

/* Whether calls to the active MPI are counted now. It is false during a pause. */
extern INTERNAL bool recording;

/* The wrapper's own stack frame, to be passed wherever a FRAME is asked for. By comparing frames, a
 * later call tells whether it is nested in the earlier call, or whether a longjmp() has left the
 * earlier call. */
#ifdef __x86_64__
/* This is where the frame pointer would point, and spares the wrapper from keeping one. */
#define FRAME ((const word *)__builtin_dwarf_cfa() - 2)
#else
#define FRAME ((const word *)__builtin_frame_address(0))
#endif

/* Lets the hot path serve the option depth=N with N above 1, under which N frames of the stack
 * identify a call site. This unwinds the stack, and returns the key of that stack's call site,
 * which the wrapper then uses in the place of the origin FROM. Returns FROM itself if the call
 * cannot take the hot path. */
carried_origin call_key_by_stack(carried_origin from);

/* Prepares a call on the slow path. The result always has the function to forward to. If the call
 * is to be recorded, this finds or adds its call site, and makes the call the thread's current
 * call. Otherwise the result's `stats` and `thread` are NULL. ORIGIN_OR_KEY is an origin, or the
 * thread's last result of call_key_by_stack(). */
struct call call_prepare(uint64_t origin_or_key, const word *frame);

/* Prepares and starts a call on the slow path: it is call_prepare() followed by call_start(). */
struct call call_begin(uint64_t origin, const word *frame);

/* Ends THREAD's recorded call at END_TICKS. This adds the call and its BYTES to STATS, and the
 * call's time to THREAD and to the timeline (rank_file/timeline.h). It passes a call of the thread
 * that started MPI on to excerpts.h and callers.h. Returns the call's time, less the cost of timing
 * and any suspension of the job. */
uint64_t call_end(struct rank_thread *thread, struct rank_call_stats *stats, uint64_t end_ticks,
		  uint64_t bytes);

/* Ends a recorded call that has failed, and counts it with no bytes. Returns RESULT, the call's
 * error code. */
COLD int call_fail(struct rank_thread *thread, struct rank_call_stats *stats, uint64_t end_ticks,
		   int result);

/* Ends a started CALL now, and counts it with no bytes. It does nothing if CALL is not recorded. */
void call_end_without_bytes(const struct call *call);

/* Returns the origin under which to record a call to a C function from ORIGIN. Usually that is
 * ORIGIN itself. If the call is the counterpart of the thread's Fortran call, the result has the
 * Fortran program's return address instead, and the Fortran call is taken as counted. Returns 0 for
 * any other call that a binding or a profiler makes on the way to the counterpart; such a call is
 * not recorded. */
uint64_t call_claim_origin(uint64_t origin);

/* Counts a call from ORIGIN with no time and no bytes, if calls are being recorded. It serves a
 * Fortran call whose binding has returned without calling the counterpart. */
void call_count_empty(uint64_t origin, const word *frame);

/* Adds one call to STATS, atomically if threads share them. It does not add to the thread's time in
 * MPI. */
void call_add(struct rank_call_stats *stats, uint64_t ticks, uint64_t bytes);

/* A wrapper that contains this statement ends its call when an exception from an error handler, or
 * pthread_cancel(), unwinds through it. A cleanup attribute would do the same, but needs libgcc_s.
 * 0x1b is the pointer's encoding, DW_EH_PE_pcrel | DW_EH_PE_sdata4. */
#define END_CALL_IF_UNWOUND __asm__ volatile(".cfi_personality 0x1b, call_personality")

/* The personality routine that END_CALL_IF_UNWOUND installs. Only the unwinder calls it. */
INTERNAL _Unwind_Reason_Code call_personality(int version, _Unwind_Action actions, uint64_t class,
					      struct _Unwind_Exception *exception,
					      struct _Unwind_Context *context);

/* Returns whether ORIGIN calls the same MPI function as the thread's pending Fortran call,
 * this_thread.fortran_origin, which must not be 0. */
HOT bool is_fortran_counterpart(uint64_t origin)
{
	return entry_function(origin_entry(origin ^ this_thread.fortran_origin)) == 0;
}

/* Returns an origin with the return address of the thread's pending Fortran call, and with ORIGIN's
 * C symbol, which tells whether the call is of the large-count form. */
HOT uint64_t origin_at_fortran_caller(uint64_t origin)
{
	return origin_make(origin_entry(origin), origin_caller(this_thread.fortran_origin));
}

/* Sets THREAD's current call to the call site of STATS, with no peers to wait for yet. */
HOT void call_set_current(struct rank_thread *thread, const struct rank_call_stats *stats)
{
	thread->last_call = arena_offset(stats_site(stats));
	thread->peer_count = 0;
}

/* Notes the wrapper's FRAME, and the return address in it, as those of THREAD's call. */
HOT void call_note_frame(struct rank_thread *thread, const word *frame)
{
	hot_state_of(thread)->frame = frame;
	hot_state_of(thread)->return_address = frame[1];
}

/* Shows THREAD as inside its current call since NOW_TICKS. call_set_current(), call_note_frame()
 * and all other work must come before the clock is read, or they would count as MPI's time. */
HOT void call_start_at(struct rank_thread *thread, uint64_t now_ticks)
{
	thread->last_ticks = this_thread.start_ticks = now_ticks;
	store_shared(thread->in_call, thread->last_call);
}

/* Shows THREAD as outside MPI since END_TICKS, and adds the call's TICKS to its time in MPI. In
 * this order, a kill at any point can lose the call's time but never count it twice. */
HOT void call_leave_mpi(struct rank_thread *thread, uint64_t end_ticks, uint64_t ticks)
{
	thread->in_call = 0;
	thread->last_ticks = end_ticks;
	__atomic_signal_fence(__ATOMIC_RELEASE);
	thread->mpi_ticks += ticks;
}

/* Adds one call to the totals of the thread's own STATS, and leaves the minimums and maximums
 * alone. */
HOT void call_count(struct rank_call_stats *stats, uint64_t ticks, uint64_t bytes)
{
	stats->ticks += ticks;
	stats->bytes += bytes;
	__atomic_signal_fence(__ATOMIC_RELEASE);
	stats->count++;
}

/* Fills in CALL's thread and function, and returns whether the hot path may go on: calls are being
 * recorded, this one is not nested, and its function is known. The thread must have a thread slot
 * (rank_file/threads.h). */
HOT bool call_may_be_hot(uint64_t origin, struct call *call)
{
	call->thread = this_thread.record;
	call->next = __atomic_load_n(&active_functions[origin_entry(origin)], __ATOMIC_RELAXED);
	return __atomic_load_n(&recording, __ATOMIC_RELAXED) && !call->thread->in_call &&
	       call->next;
}

/* Prepares CALL on the hot path, and makes it the thread's current call; the call must then be
 * started. Returns false if the call must take the slow path, and CALL is then of no use.
 * to_active_mpi is never set here. */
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

/* Starts the clock for a CALL that call_prepare_hot() has accepted. */
HOT void call_start_hot(const struct call *call, const word *frame)
{
	call_note_frame(call->thread, frame);
	call_start_at(call->thread, counter_ticks());
}

/* Starts the clock for a CALL that has been prepared on either path. It does nothing if CALL is not
 * recorded. */
HOT void call_start(const struct call *call, const word *frame)
{
	if (call->stats) {
		call_note_frame(call->thread, frame);
		call_start_at(call->thread, clock_ticks());
	}
}

/* Starts a CALL on the hot path without reading the clock: see sampled_timing.h. Should the call
 * hang, its time counts from the thread's last reading, a few calls earlier. */
HOT void call_start_untimed(const struct call *call, const word *frame)
{
	call_note_frame(call->thread, frame);
	store_shared(call->thread->in_call, call->thread->last_call);
}

/* Adds one call to the totals of the thread's own STATS, and to the extremes and the histogram of
 * its sizes. */
HOT void call_count_with_size(struct rank_call_stats *stats, uint64_t ticks, uint64_t bytes)
{
	/* The compiler evaluates this, which spares functions without a payload the comparison. */
	bool has_bytes = !__builtin_constant_p(bytes) || bytes != 0;

	if (has_bytes && unlikely(bytes != stats->min_bytes || bytes != stats->max_bytes))
		sizes_count_varying(stats, bytes);
	call_count(stats, ticks, bytes);
}

/* Ends a CALL on the hot path, and returns its time in ticks. IS_POLL is a constant. The call is
 * handed to call_end() if it is long or belongs in an excerpt (excerpts.h), if it sets a new
 * minimum or maximum time for its site, or if it ends at or after the thread's next_update_ticks
 * (see rank_file/timeline.h). */
HOT uint64_t call_end_hot(const struct call *call, uint64_t end_ticks, uint64_t bytes, bool is_poll)
{
	struct rank_call_stats *stats = call->stats;
	uint64_t ticks = end_ticks - call->thread->last_ticks - clock_overhead_ticks;

	if (unlikely(ticks < stats->min_ticks || ticks > stats->max_ticks ||
		     ticks >= (is_poll ? this_thread.min_cold_poll_ticks
				       : this_thread.min_cold_ticks) ||
		     end_ticks >= call->thread->next_update_ticks))
		return call_end(call->thread, stats, end_ticks, bytes);
	call_leave_mpi(call->thread, end_ticks, ticks);
	site_times_of(stats)->work_before_ticks +=
		site_times_take_work(call->thread, stats, end_ticks);
	call_count_with_size(stats, ticks, bytes);
	this_thread.bytes = bytes;
	return ticks;
}

/* Ends a CALL that call_start_untimed() has started, and counts it with the estimated TICKS. */
HOT void call_end_untimed(const struct call *call, uint64_t ticks, uint64_t bytes)
{
	call->thread->in_call = 0;
	call->thread->mpi_ticks += ticks;
	call_count_with_size(call->stats, ticks, bytes);
}
