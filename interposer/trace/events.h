/* Writes the events of the option `trace` to their section of the rank file (struct rank_trace).
 *
 * A traced call goes through an outer wrapper, wrappers/templates/traced.in, which calls
 * events_enter(), the usual wrapper, and events_leave(). Before the last, the functions of
 * messages.h may add an event for each message. An event takes its times and its call site from
 * what the usual wrapper has just recorded, so tracing reads no clock of its own for them. */
#pragma once

#include "common/rank_sections.h"
#include "interposer/loading/abi.h"
#include "interposer/recording/call.h"

/* Whether events_start() has been called. */
extern INTERNAL bool is_tracing;

/* The state of one call, from events_enter() to events_leave(). */
struct traced_call {
	uint8_t flags; /* for its next event; 0 until it has had one */
	/* The handles that the call may complete or start: see messages_watch(). */
	struct watched *watched;
	int watched_count;
};

/* Starts tracing into SECTION, which has room for SLOT_COUNT events, a power of two. */
void events_start(struct rank_trace *section, uint32_t slot_count);

/* Forgets the events so far. It does nothing if no trace is kept. */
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

/* Adds an event without a message for the call that has just ended, if that was recorded. If
 * IS_POLL, and the last event is of polls that the thread has just made at the same call site, it
 * extends that event instead. */
void events_add_call(struct traced_call *traced, bool is_poll);

/* Begins to trace a call from ORIGIN, whose outer wrapper has the stack FRAME. If it returns true,
 * events_leave() must follow. Returns false for a call that is nested in another, or is not to the
 * MPI that is being recorded. The frame tells whether a longjmp() has left the outer call. */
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

/* Ends a traced call. Unless the call has an event already, it gets one from events_add_call(). */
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
 * and its thread must have a slot, since an event refers to the thread's record. */
HOT bool events_was_recorded(void)
{
	return this_thread.start_ticks && this_thread.slot;
}

/* Returns the slot of the trace for the event with this NUMBER. */
HOT struct rank_event *events_slot(uint64_t number)
{
	struct rank_trace *trace = events.trace;

	return &trace->slots[rank_trace_slot(trace->slot_count,
					     number - load_shared(trace->first))];
}

/* Adds an event to the traced call that has just ended. MESSAGE gives the kind and the fields of
 * the message or collective; the times, the call site and the thread are filled in here. If the
 * call was not recorded, it adds nothing, and notes a gap if the event was of a message. */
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
