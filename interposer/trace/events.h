/* The option `trace`: the buffer of events.
 *
 * A traced call goes through one more wrapper, templates/traced.in, around the usual one. That
 * lends it the times and the site, and does what messages.h has. */
#pragma once

#include "common/rank_sections.h"
#include "interposer/loading/abi.h"
#include "interposer/recording/call.h"

extern INTERNAL bool is_tracing;

/* A call, from events_enter() to events_leave(). */
struct traced_call {
	uint8_t flags; /* for its next event */
	/* For messages.c: the requests that it may complete or start. */
	struct watched *watched;
	int watched_count;
};

void events_start(struct rank_trace *section, uint32_t slot_count);

/* Forgets the events so far. */
void events_reset(void);

extern INTERNAL struct events {
	struct rank_trace *trace;
	bool has_gap; /* before the next event */
} events;

/* The MPI behind each entry, where that is the same for every caller. */
extern INTERNAL const void *events_libraries[C_ENTRY_COUNT];

bool events_goes_to_active_mpi(uint64_t origin);
void events_add_call(struct traced_call *traced, bool is_poll);

/* Returns false for a call that is part of another, or is not to the MPI that is being recorded. As
 * for a recorded call, the frame tells whether a longjmp() has left the outer one. */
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

/* Unless it has an event already, the call gets a plain one. */
HOT void events_leave(struct traced_call *traced, bool is_poll)
{
	if (!traced->flags)
		events_add_call(traced, is_poll);
	this_thread.traced_frame = NULL;
}

/* The rest is for after the call. This is when it began, also if it has not been recorded. */
HOT uint64_t events_call_ticks(void)
{
	return likely(this_thread.start_ticks) ? this_thread.start_ticks : clock_ticks();
}

/* A thread without a seat has no record to name. */
HOT bool events_was_recorded(void)
{
	return this_thread.start_ticks && this_thread.slot;
}

HOT struct rank_event *events_slot(uint64_t number)
{
	struct rank_trace *trace = events.trace;

	return &trace->slots[rank_trace_slot(trace->slot_count,
					     number - load_shared(trace->first))];
}

/* MESSAGE has the kind and the fields that do not describe the call. */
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
	event->stamp = 0;
	__atomic_thread_fence(__ATOMIC_RELEASE);
	event->start_ticks = this_thread.start_ticks;
	event->end_ticks = thread->last_ticks;
	event->mark = message->mark;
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
	store_shared(event->stamp, number + 1);
	traced->flags = RANK_EVENT_CONTINUES;
}
