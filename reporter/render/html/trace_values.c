/* The timeline and the late senders of a run with the job option `trace`. timeline.js describes the
 * data from which it draws. analysis/trace/aligned_trace.h explains tracks, spans and events. */
#include "reporter/analysis/trace/late_senders.h"
#include "reporter/render/html/chart.h"
#include "reporter/render/html/run_values.h"
#include "reporter/render/text/trace_report.h"

enum {
	MAX_TRACKS = 64,
	MAX_EVENTS = 25000,
	LISTED_LATE_SENDERS = 200,
};

/* Where a span is in the data of timeline.js. */
struct place {
	bool is_drawn;
	int track, index;
};

struct drawing {
	const struct aligned_trace *trace;
	struct trace_selection selection;
	GPtrArray *tracks;    /* those that are drawn */
	struct place *places; /* for each span of the trace */
	int *site_numbers;    /* for each frame of the run: its index in `sites` plus 1, or 0 */
	json_t *sites;
	double start_ns, end_ns;
};

static json_int_t whole_ns(double ns)
{
	return (json_int_t)CLAMP(ns, -0x1p62, 0x1p62);
}

static bool has_selected_span(const struct drawing *drawing, const struct track *track)
{
	for (const struct span *span = track->first; span; span = span->next)
		if (trace_selection_has(&drawing->selection, span))
			return true;
	return false;
}

/* Narrows the selection down to what a page can hold, and says so in NOTES. */
static void narrow(struct drawing *drawing, struct text_buffer *notes)
{
	g_autoptr(GArray) starts_ns = array_new(double);
	unsigned selected = 0;

	pointers_for_each(struct track, track, drawing->trace->tracks)
		if (has_selected_span(drawing, track) && selected++ < MAX_TRACKS)
			g_ptr_array_add(drawing->tracks, track);
	pointers_for_each(const struct track, track, drawing->tracks)
		for (const struct span *span = track->first; span; span = span->next)
			for (const struct aligned_event *event = span->first; event;
			     event = event->next)
				if (trace_selection_has(&drawing->selection, span))
					g_array_append_val(starts_ns, span->start_ns);
	if (selected == 0)
		say(notes, "The trace has no call of those ranks at that time.\n");
	if (selected > MAX_TRACKS)
		say(notes,
		    "The timeline has the first %d of %u ranks and threads; --ranks chooses "
		    "others.\n",
		    MAX_TRACKS, selected);
	if (starts_ns->len <= MAX_EVENTS)
		return;
	g_array_sort(starts_ns, compare_doubles);
	drawing->selection.to_s = MAX(g_array_index(starts_ns, double, MAX_EVENTS - 1) / 1e9,
				      drawing->selection.from_s);
	say(notes,
	    "The timeline ends at %s, since a page holds only %s events; --from chooses a later "
	    "part.\n",
	    seconds(notes, drawing->selection.to_s), filtered(notes, MAX_EVENTS, "count"));
}

static int site_number(struct drawing *drawing, uint32_t index)
{
	const struct frame *frame = frames_at(&drawing->trace->run->frames, index);

	if (!drawing->site_numbers[index]) {
		json_t *site = add_object(drawing->sites);

		put_value(site, "name", json_string_take(format_printable(frame->name)));
		put_value(site, "where", location_json(frame_location(frame)));
		drawing->site_numbers[index] = (int)json_array_size(drawing->sites);
	}
	return drawing->site_numbers[index] - 1;
}

static void add_track(struct drawing *drawing, json_t *tracks, const struct track *track)
{
	const struct rank *rank = run_find_rank(drawing->trace->run, track->log->rank);
	json_t *calls = json_array();
	json_t *object;

	for (const struct span *span = track->first; span; span = span->next) {
		const struct aligned_event *send = late_senders_last_send(span);

		if (!trace_selection_has(&drawing->selection, span))
			continue;
		drawing->places[span - drawing->trace->spans] = (struct place){
			true, (int)json_array_size(tracks), (int)json_array_size(calls)};
		drawing->start_ns = fmin(drawing->start_ns, span->start_ns);
		drawing->end_ns = fmax(drawing->end_ns, span->end_ns);
		list_add(calls, json_pack("[IIiI]", whole_ns(span->start_ns),
					  whole_ns(span->end_ns - span->start_ns),
					  site_number(drawing, span->first->record->frame),
					  whole_ns(send ? late_senders_wait_ns(span, send) : 0)));
	}
	if (json_array_size(calls) == 0) {
		json_decref(calls);
		return;
	}
	object = add_object(tracks);
	put_value(object, "calls", calls);
	put_value(object, "name",
		  json_string_take(track->thread ? g_strdup_printf("rank %u, thread %u",
								   track->log->rank, track->thread)
						 : g_strdup_printf("rank %u", track->log->rank)));
	put_value(object, "host",
		  json_string_take(format_printable(rank ? rank->host : "an unknown node")));
}

static json_t *messages_json(const struct drawing *drawing)
{
	const struct aligned_trace *trace = drawing->trace;
	json_t *messages = json_array();

	for (const struct aligned_event *send = trace->events;
	     send < trace->events + trace->event_count; send++) {
		struct place from, to;

		if (send->record->kind != RANK_EVENT_SEND || !send->partner)
			continue;
		from = drawing->places[send->span - trace->spans];
		to = drawing->places[send->partner->span - trace->spans];
		if (from.is_drawn && to.is_drawn)
			list_add(messages, json_pack("[iiiiI]", from.track, from.index, to.track,
						     to.index, (json_int_t)send->record->bytes));
	}
	return messages;
}

static json_t *timeline_json(const struct run *run, struct trace_selection selection,
			     struct text_buffer *notes)
{
	g_auto(aligned_trace_t) trace = aligned_trace_of(run);
	g_autoptr(GPtrArray) drawn = g_ptr_array_new();
	g_autoptr(GArray) places = array_of_zeros(struct place, trace.span_count);
	g_autoptr(GArray) site_numbers = array_of_zeros(int, frames_count(&run->frames));
	json_auto_t *data = json_object();
	struct drawing drawing = {&trace,
				  selection,
				  drawn,
				  (struct place *)places->data,
				  (int *)site_numbers->data,
				  put_list(data, "sites"),
				  NAN,
				  NAN};
	json_t *tracks = put_list(data, "tracks");

	narrow(&drawing, notes);
	pointers_for_each(const struct track, track, drawn)
		add_track(&drawing, tracks, track);
	if (json_array_size(tracks) == 0)
		return json_null();
	put_value(data, "messages", messages_json(&drawing));
	put_value(data, "start",
		  json_integer(whole_ns(fmax(drawing.start_ns, selection.from_s * 1e9))));
	put_value(data, "end",
		  json_integer(whole_ns(fmin(drawing.end_ns, drawing.selection.to_s * 1e9))));
	return json_incref(data);
}

static void put_late_senders(json_t *values, const struct trace *trace)
{
	json_t *rows = put_list(values, "rows");
	double max_s = 0;

	for (unsigned i = 0; i < MIN(trace->late_senders->len, LISTED_LATE_SENDERS); i++) {
		const struct late_sender *site = trace_late_sender(trace, i);
		json_t *row = add_object(rows);

		put_text(row, "name", site->name);
		put_value(row, "where", location_json(&site->location));
		put_number(row, "count", (double)site->count);
		put_number(row, "seconds", site->seconds);
		put_number(row, "lost", site->late_s);
		put_number(row, "late_rank", site->late_rank);
		max_s = MAX(max_s, site->late_s);
	}
	put_flag(values, "has_rows", json_array_size(rows) > 0);
	put_number(values, "max_lost", max_s);
}

json_t *trace_values(const struct run *run, struct trace_selection selection)
{
	struct text_buffer notes;
	json_t *values;

	if (!run->trace)
		return json_null();
	notes = text_buffer_new(false);
	values = json_pack("{so}", "timeline", timeline_json(run, selection, &notes));
	put_late_senders(values, run->trace);
	say(&notes, "%s", trace_report_notes(&notes, run));
	put_value(values, "notes", lines_json(&notes, false));
	return values;
}
