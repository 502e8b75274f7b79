/* Where the aligned clocks still have a message arrive before it was sent, the receiving call is
 * made to end later. What follows on its track moves with it, until a call that receives can absorb
 * the delay. This is a simple form of the controlled logical clock, with forward amortization
 * only. */
#include <math.h>

#include "reporter/analysis/trace/aligned_trace.h"

/* How far the correction of one track has got. */
struct cursor {
	struct span *span; /* the span whose start is final, but not its end; NULL after the last */
	struct aligned_event *event; /* the next event of the span to look at, or NULL */
	double min_end_ns;	     /* the earliest end that the span's events so far allow */
	const struct span *goal;     /* the span whose start another track waits for, or NULL */
	bool is_on_stack;
	double delay_ns; /* by how much the track's last call was put off */
};

static void begin_span(struct cursor *cursor, struct span *span, double not_before_ns)
{
	cursor->span = span;
	if (!span)
		return;
	span->start_ns = fmax(span->start_ns + cursor->delay_ns, not_before_ns);
	span->has_begun = true;
	cursor->event = span->first;
	cursor->min_end_ns = span->start_ns + EVENT_NS * (span->last->position + 1);
}

static void end_span(struct aligned_trace *trace, struct cursor *cursor)
{
	struct span *span = cursor->span;
	double measured_ns = span->end_ns;

	span->end_ns = fmax(cursor->min_end_ns,
			    measured_ns + (event_awaits_send(span->last) ? 0 : cursor->delay_ns));
	cursor->delay_ns = span->end_ns - measured_ns;
	trace->max_delay_ns = fmax(trace->max_delay_ns, cursor->delay_ns);
	begin_span(cursor, span->next, span->end_ns);
}

/* Moves on to the next event. If this one needs a send, the span must end after that send, with
 * room for the events that follow. */
static void pass_event(struct cursor *cursor)
{
	const struct aligned_event *event = cursor->event;
	unsigned later_count = event->span->last->position + 1 - event->position;

	if (event_awaits_send(event) && event->partner)
		cursor->min_end_ns = fmax(cursor->min_end_ns,
					  event_ns(event->partner) + EVENT_NS * (later_count + 1));
	cursor->event = event->next;
}

/* Tracks can wait for each other in a cycle only if a pair is wrong, so the pair is dropped. */
static void unpair(struct aligned_trace *trace, struct aligned_event *event)
{
	if (event->partner->partner == event) {
		event->partner->partner = NULL;
		trace->unpaired++;
	}
	event->partner = NULL;
}

/* Corrects the track of FIRST to its end. A receive needs the final start of its send, so the
 * sender's track is corrected that far first. The stack holds the tracks that wait in this way. */
static void correct_track(struct aligned_trace *trace, GHashTable *cursors, struct cursor *first)
{
	g_autoptr(GPtrArray) stack = g_ptr_array_new();

	first->goal = NULL;
	first->is_on_stack = true;
	g_ptr_array_add(stack, first);
	while (stack->len) {
		struct cursor *cursor = stack->pdata[stack->len - 1];
		struct aligned_event *event = cursor->event;
		struct cursor *sender;

		if (!cursor->span || (cursor->goal && cursor->goal->has_begun)) {
			cursor->is_on_stack = false;
			g_ptr_array_set_size(stack, (int)stack->len - 1);
		} else if (!event) {
			end_span(trace, cursor);
		} else if (!event_awaits_send(event) || !event->partner ||
			   event->partner->span->has_begun) {
			pass_event(cursor);
		} else if ((sender = g_hash_table_lookup(cursors, event->partner->span->track))
				   ->is_on_stack) {
			unpair(trace, event);
		} else {
			sender->goal = event->partner->span;
			sender->is_on_stack = true;
			g_ptr_array_add(stack, sender);
		}
	}
}

void causality_enforce(struct aligned_trace *trace)
{
	g_autoptr(GHashTable) cursors = g_hash_table_new_full(NULL, NULL, NULL, g_free);

	pointers_for_each(struct track, track, trace->tracks) {
		struct cursor *cursor = g_new0(struct cursor, 1);

		begin_span(cursor, track->first, 0);
		g_hash_table_insert(cursors, track, cursor);
	}
	for (unsigned i = 0; i < trace->tracks->len; i++)
		correct_track(trace, cursors,
			      g_hash_table_lookup(cursors, trace->tracks->pdata[i]));
}
