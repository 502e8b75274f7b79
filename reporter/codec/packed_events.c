#include "reporter/codec/packed_events.h"

#include "reporter/codec/packed.h"

enum {
	EVENT_WIDTH = 11
};

static void add_row(GArray *rows, const struct trace_event *event)
{
	uint64_t values[EVENT_WIDTH] = {(uint64_t)event->flags << 3 | event->kind,
					event->thread,
					event->frame,
					event->start,
					event->end - event->start,
					event_has_posting(event) ? event->start - event->mark
								 : event->mark,
					event->bytes,
					event->comm,
					event->peer,
					(uint32_t)event->tag,
					event->ordinal};

	g_array_append_vals(rows, values, EVENT_WIDTH);
}

static struct trace_event event_of(const uint64_t values[EVENT_WIDTH])
{
	struct trace_event event = {
		.kind = values[0] & 7,
		.flags = (uint8_t)(values[0] >> 3),
		.thread = (uint16_t)values[1],
		.frame = (uint32_t)values[2],
		.start = values[3],
		.end = values[3] + values[4],
		.bytes = values[6],
		.comm = (uint32_t)values[7],
		.peer = (uint32_t)values[8],
		.tag = (int32_t)values[9],
		.ordinal = (uint32_t)values[10],
	};

	event.mark = event_has_posting(&event) ? event.start - values[5] : values[5];
	return event;
}

_Static_assert(RANK_EVENT_KINDS == 8, "a kind takes three bits");

char *packed_events_encode(const GArray *events)
{
	g_autoptr(GArray) rows = packed_rows_new();

	for (unsigned i = 0; i < events->len; i++)
		add_row(rows, &g_array_index(events, struct trace_event, i));
	return packed_text(rows, EVENT_WIDTH);
}

bool packed_events_decode(const char *text, GArray *events)
{
	g_autoptr(GArray) rows = packed_parse(text, EVENT_WIDTH);

	for (unsigned i = 0; rows && i < rows->len / EVENT_WIDTH; i++) {
		struct trace_event event = event_of(packed_row(rows, EVENT_WIDTH, i));

		g_array_append_val(events, event);
	}
	return rows != NULL;
}
