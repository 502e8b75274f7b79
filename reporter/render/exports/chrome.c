/* The format calls each element of "traceEvents" an event. Here it is called a record, because an
 * event is an entry of our own trace. A record's "phase" is its type: M for metadata, X for a slice
 * of time, i for an instant, s and f for the start and finish of an arrow, and b and e for the
 * beginning and end of a slice that may overlap others.
 *
 * A viewer draws an arrow from the end of one slice to the start of another. So each message has a
 * tiny slice at either end, within the call that sends or receives it. */
#include "reporter/render/exports/chrome.h"

#include <math.h>

#include "reporter/analysis/trace/late_senders.h"
#include "reporter/render/exports/json_stream.h"
#include "reporter/render/text/trace_report.h"

enum {
	RECORDS_DEPTH = 2, /* the records lie in an array in the document's object */
	MESSAGE_SLICE_NS = 1
};

struct printer {
	struct json_stream *json;
	const struct aligned_trace *trace;
	struct trace_selection selection;
	GPtrArray *locations; /* the source location of each of the run's frames, as text */
	/* The ids of the current rank and thread. Viewers treat 0 specially, and need each tid to
	 * be unique among all processes. */
	uint64_t pid, tid;
};

#define put_count(printer, key, n) stream_number((printer)->json, key, "%" PRIu64, (uint64_t)(n))
/* The format's unit of time is the microsecond. */
#define put_time(printer, key, ns) stream_number((printer)->json, key, "%.3f", (ns) / 1000)

/* Closes the previous record, opens a new one, and writes the members that every record has. */
static void begin_record(struct printer *printer, const char *phase, const char *category,
			 const char *name, double at_ns)
{
	stream_close_to(printer->json, RECORDS_DEPTH);
	stream_new_line(printer->json);
	stream_open(printer->json, NULL, '{');
	stream_text(printer->json, "ph", phase);
	stream_text(printer->json, "cat", category);
	stream_text(printer->json, "name", name);
	put_count(printer, "pid", printer->pid);
	put_count(printer, "tid", printer->tid);
	put_time(printer, "ts", at_ns);
}

/* Begins the record of a slice. What is written next goes into its "args". */
static void begin_slice(struct printer *printer, const char *category, const char *name,
			double start_ns, double duration_ns)
{
	begin_record(printer, "X", category, name, start_ns);
	put_time(printer, "dur", duration_ns);
	stream_open(printer->json, "args", '{');
}

/* Begins a record of metadata. What is written next goes into its "args". */
static void begin_metadata(struct printer *printer, const char *name)
{
	begin_record(printer, "M", "__metadata", name, 0);
	stream_open(printer->json, "args", '{');
}

static void print_rank_metadata(struct printer *printer, uint32_t number)
{
	const struct rank *rank = run_find_rank(printer->trace->run, number);
	g_autofree char *name = g_strdup_printf("rank %u on %s", number, rank ? rank->host : "?");

	begin_metadata(printer, "process_name");
	stream_text(printer->json, "name", name);
	begin_metadata(printer, "process_sort_index");
	put_count(printer, "sort_index", number);
}

static void print_call(struct printer *printer, const struct span *span)
{
	const struct trace_event *event = span->first->record;
	const struct aligned_event *send = late_senders_last_send(span);

	begin_slice(printer, "call", frames_at(&printer->trace->run->frames, event->frame)->name,
		    span->start_ns, span->end_ns - span->start_ns);
	stream_text(printer->json, "where", printer->locations->pdata[event->frame]);
	/* The bytes of a point-to-point message are shown in the message's own slice. */
	if (event->kind < RANK_EVENT_SEND && event->bytes)
		put_count(printer, "bytes", event->bytes);
	if (event->kind == RANK_EVENT_POLLS)
		put_count(printer, "calls", event->mark);
	if (send)
		put_time(printer, "late_sender_us", late_senders_wait_ns(span, send));
	if (event->flags & RANK_EVENT_UNFINISHED)
		stream_value(printer->json, "unfinished", json_true());
}

/* Returns when RECEIVE was posted. The trace may have dropped the call that posted it, but the
 * receive's own event has that time too. */
static double posted_ns(const struct aligned_event *receive)
{
	const struct trace_event *event = receive->record;
	double ago_ticks = event->start > event->mark ? (double)(event->start - event->mark) : 0;

	if (receive->post)
		return fmin(receive->post->span->start_ns, receive->span->start_ns);
	return fmax(receive->span->start_ns -
			    round(ago_ticks * receive->span->track->log->tick_s * 1e9),
		    0);
}

/* Writes a message's tag and, if it is known, its peer under the key DIRECTION. */
static void put_envelope(struct printer *printer, const char *direction,
			 const struct trace_event *event)
{
	stream_number(printer->json, "tag", "%d", event->tag);
	if (event->peer >= RANK_PEER_FIRST)
		put_count(printer, direction, event->peer - RANK_PEER_FIRST);
}

/* Returns the id that ties the two ends of a message's arrow, or of a posted receive, together. */
static size_t id_of(const struct printer *printer, const struct aligned_event *receive)
{
	return (size_t)(receive - printer->trace->events) + 1;
}

static void print_send(struct printer *printer, const struct aligned_event *send)
{
	begin_slice(printer, "message", "send", event_ns(send), MESSAGE_SLICE_NS);
	put_envelope(printer, "to", send->record);
	put_count(printer, "bytes", send->record->bytes);
	if (!send->partner || !trace_selection_has(&printer->selection, send->partner->span))
		return;
	begin_record(printer, "s", "message", "message", event_ns(send));
	put_count(printer, "id", id_of(printer, send->partner));
}

/* Shows the time from the posting of RECEIVE to its completion. Such times overlap each other and
 * the calls, so they cannot be ordinary slices. */
static void print_posted_receive(struct printer *printer, const struct aligned_event *receive)
{
	g_autofree char *hex = g_strdup_printf("0x%zx", id_of(printer, receive));
	json_auto_t *id = json_pack("{ss}", "local", hex);

	begin_record(printer, "b", "posted", "posted receive", posted_ns(receive));
	stream_value(printer->json, "id2", id);
	stream_open(printer->json, "args", '{');
	put_envelope(printer, "from", receive->record);
	begin_record(printer, "e", "posted", "posted receive", event_ns(receive));
	stream_value(printer->json, "id2", id);
}

static void print_receive(struct printer *printer, const struct aligned_event *receive)
{
	const struct aligned_event *send = receive->partner;

	begin_slice(printer, "message", "receive", event_ns(receive), MESSAGE_SLICE_NS);
	put_envelope(printer, "from", receive->record);
	put_time(printer, "posted_us", posted_ns(receive));
	if (send) {
		put_count(printer, "bytes", send->record->bytes);
		put_time(printer, "transfer_us",
			 event_ns(receive) - fmax(event_ns(send), posted_ns(receive)));
	}
	if (send && trace_selection_has(&printer->selection, send->span)) {
		begin_record(printer, "f", "message", "message", event_ns(receive));
		stream_text(printer->json, "bp", "e"); /* binds the arrow to the enclosing slice */
		put_count(printer, "id", id_of(printer, receive));
	}
	/* The two times differ if an earlier call has posted the receive. */
	if (receive->record->mark != receive->record->start)
		print_posted_receive(printer, receive);
}

static void print_span(struct printer *printer, const struct span *span)
{
	print_call(printer, span);
	for (const struct aligned_event *event = span->first; event; event = event->next) {
		if (event->record->flags & RANK_EVENT_FOLLOWS_GAP) {
			begin_record(printer, "i", "gap", "calls are missing before this",
				     span->start_ns);
			stream_text(printer->json, "s", "p"); /* its scope is the whole process */
		}
		if (event->record->kind == RANK_EVENT_SEND)
			print_send(printer, event);
		if (event->record->kind == RANK_EVENT_RECEIVE)
			print_receive(printer, event);
	}
}

/* Prints each thread of the selected ranks, and returns the number of calls printed. */
static uint64_t print_tracks(struct printer *printer)
{
	const GPtrArray *tracks = printer->trace->tracks;
	uint64_t count = 0;

	for (unsigned i = 0; i < tracks->len; i++) {
		const struct track *track = tracks->pdata[i];
		uint32_t rank = track->log->rank;
		bool is_new_rank = printer->pid != rank + UINT64_C(1);
		g_autofree char *name = g_strdup_printf("thread %u", track->thread);

		if (printer->selection.ranks && !ranges_contain(printer->selection.ranks, rank))
			continue;
		printer->pid = rank + UINT64_C(1);
		printer->tid =
			track->thread ? printer->trace->run->size + UINT64_C(1) + i : printer->pid;
		if (is_new_rank)
			print_rank_metadata(printer, rank);
		begin_metadata(printer, "thread_name");
		stream_text(printer->json, "name", track->thread ? name : "main thread");
		for (const struct span *span = track->first; span; span = span->next) {
			if (trace_selection_has(&printer->selection, span)) {
				print_span(printer, span);
				count++;
			}
		}
	}
	return count;
}

uint64_t chrome_print(FILE *to, const struct run *run, struct trace_selection selection)
{
	g_auto(aligned_trace_t) trace = aligned_trace_of(run);
	g_autoptr(GPtrArray) locations = g_ptr_array_new_with_free_func(g_free);
	struct text_buffer scratch = text_buffer_new(true);
	struct json_stream json = {to, .is_compact = true};
	struct printer printer = {&json, &trace, selection, .locations = locations};
	uint64_t count;

	for (uint32_t i = 0; i < frames_count(&run->frames); i++) {
		const struct frame *frame = frames_at(&run->frames, i);

		/* A frame without a name is from a stack sample, and no event refers to it. */
		g_ptr_array_add(locations,
				frame->name ? format_location(frame_location(frame), UNLIMITED)
					    : NULL);
	}
	stream_open(&json, NULL, '{');
	stream_text(&json, "displayTimeUnit", "ns");
	stream_open(&json, "traceEvents", '[');
	count = print_tracks(&printer);
	stream_close_to(&json, RECORDS_DEPTH);
	fputc('\n', to);
	stream_close_to(&json, RECORDS_DEPTH - 1);
	stream_open(&json, "otherData", '{');
	stream_text(&json, "command", run->command);
	stream_text(&json, "note", trace_report_notes(&scratch, run));
	stream_number(&json, "dropped_events", "%" PRId64, (int64_t)trace_dropped(run->trace));
	stream_close_to(&json, 0);
	g_free(text_buffer_finish(&scratch));
	return count;
}
