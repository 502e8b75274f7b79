/* Where aligned clocks still disagree, a call is made to end after its messages were sent.
 *
 * What follows on its track moves with it, until a call that receives can make up for the delay. */
#include <math.h>

#include "reporter/analysis/trace/aligned_trace.h"

struct walk {
	struct span *span;	     /* it has begun and not ended; NULL at the end of the track */
	struct aligned_event *event; /* the first of that whose send we have not looked at */
	double least_end_ns;	     /* from those that we have */
	const struct span *goal;     /* whose start another track waits for */
	bool is_waiting;
	double delay_ns;
};

static void begin(struct walk *walk, struct span *span, double not_before_ns)
{
	walk->span = span;
	if (!span)
		return;
	span->start_ns = fmax(span->start_ns + walk->delay_ns, not_before_ns);
	span->has_begun = true;
	walk->event = span->first;
	walk->least_end_ns = span->start_ns + EVENT_NS * (span->last->position + 1);
}

static void end(struct aligned_trace *aligned, struct walk *walk)
{
	struct span *span = walk->span;
	double own_ns = span->end_ns;

	span->end_ns = fmax(walk->least_end_ns,
			    own_ns + (event_awaits_send(span->last) ? 0 : walk->delay_ns));
	walk->delay_ns = span->end_ns - own_ns;
	aligned->most_delay_ns = fmax(aligned->most_delay_ns, walk->delay_ns);
	begin(walk, span->next, span->end_ns);
}

static void look_at_send(struct walk *walk)
{
	const struct aligned_event *event = walk->event;
	unsigned later_count = event->span->last->position + 1 - event->position;

	if (event_awaits_send(event) && event->partner)
		walk->least_end_ns = fmax(walk->least_end_ns,
					  event_ns(event->partner) + EVENT_NS * (later_count + 1));
	walk->event = event->next;
}

/* Only a wrong pair can make tracks wait for each other. */
static void unpair(struct aligned_trace *aligned, struct aligned_event *event)
{
	if (event->partner->partner == event) {
		event->partner->partner = NULL;
		aligned->unpaired++;
	}
	event->partner = NULL;
}

static void walk_to_end(struct aligned_trace *aligned, GHashTable *walks, struct walk *first)
{
	g_autoptr(GPtrArray) waiting = g_ptr_array_new();

	first->goal = NULL;
	first->is_waiting = true;
	g_ptr_array_add(waiting, first);
	while (waiting->len) {
		struct walk *walk = waiting->pdata[waiting->len - 1];
		struct aligned_event *event = walk->event;
		struct walk *senders;

		if (!walk->span || (walk->goal && walk->goal->has_begun)) {
			walk->is_waiting = false;
			g_ptr_array_set_size(waiting, (int)waiting->len - 1);
		} else if (!event) {
			end(aligned, walk);
		} else if (!event_awaits_send(event) || !event->partner ||
			   event->partner->span->has_begun) {
			look_at_send(walk);
		} else if ((senders = g_hash_table_lookup(walks, event->partner->span->track))
				   ->is_waiting) {
			unpair(aligned, event);
		} else {
			senders->goal = event->partner->span;
			senders->is_waiting = true;
			g_ptr_array_add(waiting, senders);
		}
	}
}

void causality_enforce(struct aligned_trace *aligned)
{
	g_autoptr(GHashTable) walks = g_hash_table_new_full(NULL, NULL, NULL, g_free);

	for (unsigned i = 0; i < aligned->tracks->len; i++) {
		struct track *track = aligned->tracks->pdata[i];
		struct walk *walk = g_new0(struct walk, 1);

		begin(walk, track->first, 0);
		g_hash_table_insert(walks, track, walk);
	}
	for (unsigned i = 0; i < aligned->tracks->len; i++)
		walk_to_end(aligned, walks, g_hash_table_lookup(walks, aligned->tracks->pdata[i]));
}
