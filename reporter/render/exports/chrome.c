/* A trace has millions of records, so they are printed one by one. Jansson quotes the texts.
 *
 * A viewer draws an arrow from the end of one slice to the start of another. So each message has a
 * tiny slice at either end, within the call that sends or receives it. */
#include "reporter/render/exports/chrome.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "reporter/analysis/trace/late_senders.h"
#include "reporter/codec/json_values.h"
#include "reporter/render/text/sample_and_trace.h"

struct printer {
	FILE *to;
	const struct aligned_trace *aligned;
	struct selection selection;
	GPtrArray *names, *locations; /* of each frame, quoted */
	uint64_t pid, tid;	      /* viewers treat 0 apart, and want no tid twice */
	bool has_begun;
};

/* Frees TEXT. The result is for free(). */
static char *quoted(char *text)
{
	json_auto_t *string = json_taking(text);

	return json_dumps(string, JSON_STYLE | JSON_ENCODE_ANY);
}

static void begin_record(struct printer *printer, const char *phase, const char *category,
			 const char *quoted_name, double at_ns)
{
	fprintf(printer->to,
		"%s\n{\"ph\":\"%s\",\"cat\":\"%s\",\"name\":%s,\"pid\":%" PRIu64 ",\"tid\":%" PRIu64
		",\"ts\":%.3f",
		printer->has_begun ? "," : "", phase, category, quoted_name, printer->pid,
		printer->tid, at_ns / 1000);
	printer->has_begun = true;
}

static void print_name(struct printer *printer, const char *quoted_kind, char *name)
{
	char *text = quoted(name);

	begin_record(printer, "M", "__metadata", quoted_kind, 0);
	fprintf(printer->to, ",\"args\":{\"name\":%s}}", text);
	free(text);
}

static void print_rank(struct printer *printer, uint32_t number)
{
	const struct rank *rank = run_find_rank(printer->aligned->run, number);

	print_name(printer, "\"process_name\"",
		   g_strdup_printf("rank %u on %s", number, rank ? rank->host : "?"));
	begin_record(printer, "M", "__metadata", "\"process_sort_index\"", 0);
	fprintf(printer->to, ",\"args\":{\"sort_index\":%u}}", number);
}

static bool is_selected(const struct printer *printer, const struct span *span)
{
	const struct selection *selection = &printer->selection;

	return (!selection->ranks || ranges_hold(selection->ranks, span->track->log->rank)) &&
	       span->end_ns >= selection->from_s * 1e9 && span->start_ns <= selection->to_s * 1e9;
}

static void print_call(struct printer *printer, const struct span *span)
{
	const struct trace_event *raw = span->first->raw;
	const struct aligned_event *send = late_senders_last(span);

	begin_record(printer, "X", "call", printer->names->pdata[raw->frame], span->start_ns);
	fprintf(printer->to, ",\"dur\":%.3f,\"args\":{\"where\":%s",
		(span->end_ns - span->start_ns) / 1000,
		(const char *)printer->locations->pdata[raw->frame]);
	if (raw->kind < RANK_EVENT_SEND && raw->bytes)
		fprintf(printer->to, ",\"bytes\":%" PRIu64, raw->bytes);
	if (raw->kind == RANK_EVENT_POLLS)
		fprintf(printer->to, ",\"calls\":%" PRIu64, raw->mark);
	if (send)
		fprintf(printer->to, ",\"late_sender_us\":%.3f",
			late_senders_wait_ns(span, send) / 1000);
	fputs(raw->flags & RANK_EVENT_UNFINISHED ? ",\"unfinished\":true}}" : "}}", printer->to);
}

/* The call that posted it may have been dropped, but its time is known. */
static double posted_ns(const struct aligned_event *receive)
{
	const struct trace_event *raw = receive->raw;
	double ago_ticks = raw->start > raw->mark ? (double)(raw->start - raw->mark) : 0;

	if (receive->post)
		return fmin(receive->post->span->start_ns, receive->span->start_ns);
	return fmax(receive->span->start_ns -
			    round(ago_ticks * receive->span->track->log->tick_s * 1e9),
		    0);
}

static void print_envelope(struct printer *printer, const char *direction,
			   const struct trace_event *raw)
{
	fprintf(printer->to, "\"tag\":%d", raw->tag);
	if (raw->peer >= RANK_PEER_FIRST)
		fprintf(printer->to, ",\"%s\":%u", direction, raw->peer - RANK_PEER_FIRST);
}

/* An arrow, and the span of a receive, have the number of the receive's moment. */
static size_t id_of(const struct printer *printer, const struct aligned_event *receive)
{
	return (size_t)(receive - printer->aligned->events) + 1;
}

static void print_send(struct printer *printer, const struct aligned_event *send)
{
	begin_record(printer, "X", "message", "\"send\"", event_ns(send));
	fputs(",\"dur\":0.001,\"args\":{", printer->to);
	print_envelope(printer, "to", send->raw);
	fprintf(printer->to, ",\"bytes\":%" PRIu64 "}}", send->raw->bytes);
	if (!send->partner || !is_selected(printer, send->partner->span))
		return;
	begin_record(printer, "s", "message", "\"message\"", event_ns(send));
	fprintf(printer->to, ",\"id\":%zu}", id_of(printer, send->partner));
}

static void print_posted_span(struct printer *printer, const struct aligned_event *receive)
{
	begin_record(printer, "b", "posted", "\"posted receive\"", posted_ns(receive));
	fprintf(printer->to, ",\"id2\":{\"local\":\"0x%zx\"},\"args\":{", id_of(printer, receive));
	print_envelope(printer, "from", receive->raw);
	fputs("}}", printer->to);
	begin_record(printer, "e", "posted", "\"posted receive\"", event_ns(receive));
	fprintf(printer->to, ",\"id2\":{\"local\":\"0x%zx\"}}", id_of(printer, receive));
}

static void print_receive(struct printer *printer, const struct aligned_event *receive)
{
	const struct aligned_event *send = receive->partner;

	begin_record(printer, "X", "message", "\"receive\"", event_ns(receive));
	fputs(",\"dur\":0.001,\"args\":{", printer->to);
	print_envelope(printer, "from", receive->raw);
	fprintf(printer->to, ",\"posted_us\":%.3f", posted_ns(receive) / 1000);
	if (send)
		fprintf(printer->to, ",\"bytes\":%" PRIu64 ",\"transfer_us\":%.3f",
			send->raw->bytes,
			(event_ns(receive) - fmax(event_ns(send), posted_ns(receive))) / 1000);
	fputs("}}", printer->to);
	if (send && is_selected(printer, send->span)) {
		begin_record(printer, "f", "message", "\"message\"", event_ns(receive));
		fprintf(printer->to, ",\"bp\":\"e\",\"id\":%zu}", id_of(printer, receive));
	}
	if (receive->raw->mark != receive->raw->start)
		print_posted_span(printer, receive);
}

static void print_span(struct printer *printer, const struct span *span)
{
	print_call(printer, span);
	for (const struct aligned_event *event = span->first; event; event = event->next) {
		if (event->raw->flags & RANK_EVENT_FOLLOWS_GAP) {
			begin_record(printer, "i", "gap", "\"calls are missing before this\"",
				     span->start_ns);
			fputs(",\"s\":\"p\"}", printer->to);
		}
		if (event->raw->kind == RANK_EVENT_SEND)
			print_send(printer, event);
		if (event->raw->kind == RANK_EVENT_RECEIVE)
			print_receive(printer, event);
	}
}

static uint64_t print_tracks(struct printer *printer)
{
	const GPtrArray *tracks = printer->aligned->tracks;
	uint64_t count = 0;

	for (unsigned i = 0; i < tracks->len; i++) {
		const struct track *track = tracks->pdata[i];
		uint32_t rank = track->log->rank;
		bool is_new_rank = printer->pid != rank + UINT64_C(1);

		if (printer->selection.ranks && !ranges_hold(printer->selection.ranks, rank))
			continue;
		printer->pid = rank + UINT64_C(1);
		printer->tid = track->thread ? printer->aligned->run->size + UINT64_C(1) + i
					     : printer->pid;
		if (is_new_rank)
			print_rank(printer, rank);
		print_name(printer, "\"thread_name\"",
			   track->thread ? g_strdup_printf("thread %u", track->thread)
					 : g_strdup("main thread"));
		for (const struct span *span = track->first; span; span = span->next) {
			if (is_selected(printer, span)) {
				print_span(printer, span);
				count++;
			}
		}
	}
	return count;
}

static void print_other_data(FILE *to, const struct run *run)
{
	struct text_buffer out = text_buffer_new(true);
	json_auto_t *data =
		json_pack("{ss ss sI}", "command", run->command, "note", trace_notes(&out, run),
			  "dropped_events", (json_int_t)trace_dropped(run->trace));

	json_dumpf(data, to, JSON_STYLE | JSON_COMPACT);
	g_free(text_buffer_finish(&out));
}

uint64_t chrome_print(FILE *to, const struct run *run, struct selection selection)
{
	g_auto(aligned_trace_t) aligned = aligned_trace_of(run);
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(free);
	g_autoptr(GPtrArray) locations = g_ptr_array_new_with_free_func(free);
	struct printer printer = {to, &aligned, selection, names, .locations = locations};
	uint64_t count;

	for (uint32_t i = 0; i < frames_count(&run->frames); i++) {
		const struct frame *frame = frames_at(&run->frames, i);
		const struct location *location =
			frame->locations ? stack_frame(frame->locations, 0) : &(struct location){0};

		g_ptr_array_add(names, frame->name ? quoted(g_strdup(frame->name)) : NULL);
		g_ptr_array_add(locations,
				frame->name ? quoted(format_location(location, UNLIMITED)) : NULL);
	}
	fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", to);
	count = print_tracks(&printer);
	fputs("\n],\"otherData\":", to);
	print_other_data(to, run);
	fputs("}\n", to);
	return count;
}
