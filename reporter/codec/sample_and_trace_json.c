#include "reporter/codec/sample_and_trace_json.h"

#include "reporter/codec/json_values.h"
#include "reporter/codec/packed_events.h"
#include "reporter/codec/site_json.h"
#include "reporter/model/hot_spots.h"

enum {
	LEAF_INSIDE_COLUMN = 2
};

static json_t *frames_encode(const struct frames *frames)
{
	json_t *list = frames->list ? records_encode(&frame_record, frames->list) : json_array();

	for (uint32_t i = 0; i < frames_count(frames); i++)
		record_set(
			json_array_get(list, i), "stack",
			records_encode(&inlined_location_record, frames_at(frames, i)->locations));
	return list;
}

static void frames_decode(struct decoder *decoder, const json_t *list, struct frames *frames)
{
	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *object = json_array_get(list, i);
		struct frame frame = {.locations =
					      stack_decode(decoder, get_present(object, "stack"))};

		record_decode(decoder, &frame_record, object, &frame);
		require(decoder, frames_add(frames, frame.name, frame.locations) == i, "frames");
	}
}

static json_t *hot_spots_encode(const struct record_type *type, const GArray *spots)
{
	json_t *list = records_encode(type, spots);

	for (unsigned i = 0; i < spots->len; i++) {
		struct spread spread = {hot_spots_at(spots, i)->ranks,
					hot_spots_at(spots, i)->of_rank, .squares = NAN};

		record_set(json_array_get(list, i), "spread",
			   record_encode(&spread_record, &spread, false));
	}
	return list;
}

static void hot_spots_decode(struct decoder *decoder, const struct record_type *type,
			     const json_t *list, GArray *spots)
{
	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *object = json_array_get(list, i);
		struct spread spread = {0};
		struct hot_spot spot;

		record_decode(decoder, &spread_record, json_object_get(object, "spread"), &spread);
		spot = (struct hot_spot){.ranks = spread.ranks, .of_rank = spread.seconds};
		record_decode(decoder, type, object, &spot);
		g_array_append_val(spots, spot);
	}
}

static json_t *stacks_encode(const struct stacks *stacks, bool with_derived)
{
	json_t *object = record_encode(&stacks_record, stacks, with_derived);
	json_t *branches = records_encode(&branch_record, stacks->branches);
	json_t *leaves = records_encode(&leaf_record, stacks->leaves);

	json_array_remove(branches, 0); /* every tree has the root */
	for (size_t i = 0; i < json_array_size(leaves); i++)
		if (stacks_leaf(stacks, i)->inside != NO_FRAME)
			json_array_set_new(json_array_get(leaves, i), LEAF_INSIDE_COLUMN,
					   json_integer(stacks_leaf(stacks, i)->inside));
	if (with_derived)
		record_set(object, "seconds", json_real(stacks_sampled_s(stacks)));
	record_set(object, "branches", branches);
	record_set(object, "leaves", leaves);
	return object;
}

static GArray *leaves_decode(struct decoder *decoder, const json_t *list, uint32_t frame_count)
{
	GArray *leaves = records_decode(decoder, &leaf_record, list);

	for (unsigned i = 0; i < leaves->len; i++) {
		const json_t *inside = json_array_get(json_array_get(list, i), LEAF_INSIDE_COLUMN);
		struct leaf *leaf = &g_array_index(leaves, struct leaf, i);

		require(decoder, leaf->frame < frame_count, "leaves");
		leaf->inside = json_is_null(inside)
				       ? NO_FRAME
				       : (uint32_t)decode_integer(decoder, inside, "leaves",
								  frame_count - 1);
	}
	return leaves;
}

static struct stacks *stacks_decode(struct decoder *decoder, const json_t *object,
				    uint32_t frame_count)
{
	g_autoptr(GArray) branches =
		records_decode(decoder, &branch_record, get_array(decoder, object, "branches"));
	struct stacks *stacks = stacks_new();

	record_decode(decoder, &stacks_record, object, stacks);
	for (unsigned i = 0; i < branches->len && !decoder->bad_field; i++) {
		const struct branch *branch = &g_array_index(branches, struct branch, i);

		require(decoder,
			branch->parent <= i && branch->frame < frame_count &&
				stacks_add(stacks, branch->parent, branch->frame,
					   branch->seconds) == i + 1,
			"branches");
	}
	g_clear_pointer(&stacks->leaves, g_array_unref);
	if (get_present(object, "leaves"))
		stacks->leaves = leaves_decode(decoder, get_present(object, "leaves"), frame_count);
	return stacks;
}

static json_t *trace_encode(const struct trace *trace, bool with_derived)
{
	json_t *object = record_encode(&trace_record, trace, with_derived);
	json_t *logs = records_encode(&event_log_record, trace->logs);

	for (unsigned i = 0; i < trace->logs->len; i++)
		record_set(json_array_get(logs, i), "events",
			   json_string_take(packed_events_encode(trace_log(trace, i)->events)));
	if (with_derived) {
		record_set(object, "count", json_integer((json_int_t)trace->event_count));
		record_set(object, "dropped", json_integer((json_int_t)trace_dropped(trace)));
	}
	record_set(object, "logs", logs);
	return object;
}

static struct event_log event_log_decode(struct decoder *decoder, const json_t *object,
					 const struct frames *frames)
{
	const char *text = json_string_value(json_object_get(object, "events"));
	struct event_log log = {.events = array_new(struct trace_event)};

	record_decode(decoder, &event_log_record, object, &log);
	require(decoder, packed_events_decode(text, log.events), "events");
	array_for_each(const struct trace_event, event, log.events)
		require(decoder,
			event->start <= event->end && event->bytes <= INT64_MAX &&
				event->frame < frames_count(frames) &&
				frame_is_mpi(frames_at(frames, event->frame)),
			"events");
	return log;
}

static struct trace *trace_decode(struct decoder *decoder, const json_t *run,
				  const struct frames *frames)
{
	const json_t *object = json_object_get(run, "trace");
	const json_t *logs = get_array(decoder, object, "logs");
	g_autoptr(GArray) late_senders = records_decode(decoder, &late_sender_record,
							get_array(decoder, run, "late_senders"));
	struct trace *trace = trace_new();

	record_decode(decoder, &trace_record, object, trace);
	for (size_t i = 0; i < json_array_size(logs); i++)
		trace_add(trace, event_log_decode(decoder, json_array_get(logs, i), frames));
	g_array_append_vals(trace->late_senders, late_senders->data, late_senders->len);
	return trace;
}

void sample_and_trace_encode(json_t *object, const struct run *run, bool with_derived)
{
	const struct stacks *stacks = run->stacks;

	record_set(object, "frames", frames_encode(&run->frames));
	if (stacks) {
		record_set(object, "hot_spots",
			   hot_spots_encode(&hot_spot_record, stacks->functions));
		record_set(object, "hot_lines", hot_spots_encode(&hot_line_record, stacks->lines));
		record_set(object, "sampling", stacks_encode(stacks, with_derived));
	}
	if (run->trace) {
		record_set(object, "late_senders",
			   records_encode(&late_sender_record, run->trace->late_senders));
		record_set(object, "trace", trace_encode(run->trace, with_derived));
	}
}

void sample_and_trace_decode(struct decoder *decoder, const json_t *object, struct run *run)
{
	const json_t *sampling = get_present(object, "sampling");

	frames_decode(decoder, json_object_get(object, "frames"), &run->frames);
	if (sampling) {
		run->stacks = stacks_decode(decoder, sampling, frames_count(&run->frames));
		hot_spots_decode(decoder, &hot_spot_record, get_array(decoder, object, "hot_spots"),
				 run->stacks->functions);
		hot_spots_decode(decoder, &hot_line_record, get_array(decoder, object, "hot_lines"),
				 run->stacks->lines);
	}
	if (get_present(object, "trace"))
		run->trace = trace_decode(decoder, object, &run->frames);
}
