/* Writes the events of the option `trace` to their section (struct rank_trace) of the rank file,
 * the memory-mapped file of this rank's statistics.
 *
 * A traced call goes through an outer wrapper, wrappers/templates/traced.in, which calls
 * events_enter(), the usual wrapper, and events_leave(). Before events_leave(), the functions of
 * messages.h may add an event for each message. An event takes its times and its call site (the MPI
 * function and the place that calls it) from what the usual wrapper has just recorded, so tracing
 * reads no clock of its own for them. An ORIGIN packs the entry, which is the number of the symbol
 * that was called, with the return address: see loading/entry.h. util/base.h explains HOT,
 * INTERNAL, load_shared(), store_shared() and `word`. */
#pragma once

#include "common/rank_sections.h"
#include "interposer/loading/abi.h"
#include "interposer/recording/call.h"

/* Whether events_start() has been called. */
extern INTERNAL bool is_tracing;

/* The state of one call, from events_enter() to events_leave(). */
struct traced_call {
	uint8_t flags; /* for the call's next event; 0 until the call has had an event */
	/* The handles that the call may complete or start: see messages_watch(). */
	struct watched *watched;
	int watched_count;
};

/* Starts tracing into SECTION, which has room for SLOT_COUNT events, a power of two. */
void events_start(struct rank_trace *section, uint32_t slot_count);

/* Forgets the events so far, for MPI_Pcontrol(2). This does nothing if no trace is kept. */
void events_reset(void);

/* The state of the trace, which all threads share. */
extern INTERNAL struct events {
	struct rank_trace *trace;
	bool has_gap; /* messages are missing before the next event */
} events;

/* A cache of the MPI behind each C entry, where that is the same for every caller; else NULL. */
extern INTERNAL const void *events_libraries[C_ENTRY_COUNT];

/* Returns whether a call from ORIGIN goes to the MPI that is being recorded, and fills in
 * events_libraries. */
bool events_goes_to_active_mpi(uint64_t origin);

/* Adds an event without a message for the call that has just ended, if the call was recorded.
 * IS_POLL marks a call such as MPI_Test. If the trace's last event is of polls that this thread has
 * just made at the same call site, a poll extends that event instead. */
void events_add_call(struct traced_call *traced, bool is_poll);

/* Begins to trace a call from ORIGIN, whose outer wrapper has the stack FRAME. If the result is
 * true, events_leave() must follow. Returns false for a call that is nested in another traced call
 * or in our own bookkeeping, or is not to the MPI that is being recorded. FRAME tells a nested call
 * from one that follows a longjmp() out of the earlier call. */
HOT bool events_enter(struct traced_call *traced, uint64_t origin, const word *frame)
{
	if (unlikely(this_thread.traced_frame > frame) &&
	    this_thread.traced_frame[1] == this_thread.traced_return_address)
		return false;
	if (unlikely(this_thread.is_busy) ||
	    (unlikely(!lookup_is_active(load_shared(events_libraries[origin_entry(origin)]))) &&
	     !events_goes_to_active_mpi(origin)))
		return false;
	this_thread.traced_frame = frame;
	this_thread.traced_return_address = frame[1];
	this_thread.start_ticks = 0;
	traced->flags = 0;
	traced->watched_count = 0;
	return true;
}

/* Ends a traced call. Unless the call has an event already, the call gets one from
 * events_add_call(). */
HOT void events_leave(struct traced_call *traced, bool is_poll)
{
	if (!traced->flags)
		events_add_call(traced, is_poll);
	this_thread.traced_frame = NULL;
}

/* Returns when the traced call that has just ended began, or the present time if it was not
 * recorded. */
HOT uint64_t events_call_ticks(void)
{
	return likely(this_thread.start_ticks) ? this_thread.start_ticks : clock_ticks();
}

/* Returns whether the traced call that has just ended can have events. It must have been recorded,
 * and its thread must have a thread slot (rank_file/threads.h), since an event refers to the
 * thread's record. */
HOT bool events_was_recorded(void)
{
	return this_thread.start_ticks && this_thread.slot;
}

/* Returns the element of the trace's array for the event with this NUMBER. */
HOT struct rank_event *events_slot(uint64_t number)
{
	struct rank_trace *trace = events.trace;

	return &trace->slots[rank_trace_slot(trace->slot_count,
					     number - load_shared(trace->first))];
}

/* Adds an event to the traced call that has just ended. MESSAGE gives the kind and the fields of
 * the message or collective; the times, the call site and the thread are filled in here. If
 * events_was_recorded() is false, nothing is added; if the lost event was of a message, the next
 * event gets RANK_EVENT_FOLLOWS_GAP. */
HOT void events_add(struct traced_call *traced, const struct rank_event *message)
{
	const struct rank_thread *thread = this_thread.record;
	struct rank_event *event;
	uint64_t number;

	if (unlikely(!events_was_recorded())) {
		if (message->kind >= RANK_EVENT_SEND)
			store_shared(events.has_gap, true);
		return;
	}
	number = abi_increment(&events.trace->next);
	event = events_slot(number);
	__builtin_prefetch(event + 4, 1);
	event->serial = 0;
	__atomic_thread_fence(__ATOMIC_RELEASE);
	event->start_ticks = this_thread.start_ticks;
	event->end_ticks = thread->last_ticks;
	event->detail = message->detail;
	event->bytes = message->bytes;
	event->site = thread->last_call;
	event->comm = message->comm;
	event->peer = message->peer;
	event->tag = message->tag;
	event->ordinal = message->ordinal;
	event->thread = (uint16_t)(arena_offset(thread) / RANK_LINE_BYTES);
	event->kind = message->kind;
	event->flags = traced->flags;
	if (unlikely(load_shared(events.has_gap))) {
		store_shared(events.has_gap, false);
		event->flags |= RANK_EVENT_FOLLOWS_GAP;
	}
	store_shared(event->serial, number + 1);
	traced->flags = RANK_EVENT_CONTINUES;
}
