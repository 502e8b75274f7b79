#include "reporter/codec/decode_options.h"

#include <math.h>

#include "reporter/codec/decode_site.h"
#include "reporter/codec/packed_events.h"
#include "reporter/model/hot_spots.h"

static void decode_frames(struct decoder *decoder, const json_t *list, struct frames *frames)
{
	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *object = json_array_get(list, i);
		GArray *locations = decode_stack(decoder, json_object_get(object, "stack"));

		if (locations && locations->len == 0)
			g_clear_pointer(&locations, g_array_unref);
		require(decoder,
			frames_add(frames, get_optional_text(decoder, object, "name"), locations) ==
				i,
			"frames");
	}
}

/* A number below LIMIT. */
static uint32_t index_at(struct decoder *decoder, const json_t *row, size_t column, uint32_t limit)
{
	return (uint32_t)as_number(decoder, json_array_get(row, column), "sampling",
				   (json_int_t)limit - 1);
}

static void decode_hot_spots(struct decoder *decoder, const json_t *list, GArray *spots,
			     bool has_lines)
{
	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *object = json_array_get(list, i);
		struct spread spread = decode_spread(decoder, json_object_get(object, "spread"));
		struct hot_spot spot = {
			get_optional_text(decoder, object, "inside"),
			{.module = get_optional_text(decoder, object, "module"),
			 .caller = get_optional_text(decoder, object, "symbol"),
			 .file = get_optional_text(decoder, object, "file"),
			 .line = get_optional_u31(decoder, object, "line")},
			get_seconds(decoder, object, "seconds"),
			spread.ranks,
			spread.seconds,
		};

		require(decoder, spot.location.file || !has_lines, "file");
		g_array_append_val(spots, spot);
	}
}

static struct stacks *decode_sampling(struct decoder *decoder, const json_t *object,
				      uint32_t frame_count)
{
	const json_t *branches = get_list(decoder, object, "branches");
	const json_t *leaves = json_object_get(object, "leaves");
	struct stacks *stacks = stacks_new();

	stacks->ranks = get_u31(decoder, object, "ranks");
	stacks->cpu_s = get_seconds(decoder, object, "cpu_seconds");
	for (size_t i = 0; i < json_array_size(branches) && !decoder->bad_field; i++) {
		const json_t *row = json_array_get(branches, i);
		uint32_t index =
			stacks_add(stacks, index_at(decoder, row, 0, stacks->branches->len),
				   index_at(decoder, row, 1, frame_count),
				   as_seconds(decoder, json_array_get(row, 2), "branches"));

		require(decoder, index == i + 1, "branches");
	}
	for (size_t i = 0; i < json_array_size(leaves); i++) {
		const json_t *row = json_array_get(leaves, i);
		struct leaf leaf = {
			index_at(decoder, row, 0, INT32_MAX),
			index_at(decoder, row, 1, frame_count),
			is_absent(json_array_get(row, 2)) ? NO_FRAME
							  : index_at(decoder, row, 2, frame_count),
			as_seconds(decoder, json_array_get(row, 3), "leaves"),
		};

		g_array_append_val(stacks->leaves, leaf);
	}
	if (is_absent(leaves))
		g_clear_pointer(&stacks->leaves, g_array_unref);
	return stacks;
}

static struct event_log decode_log(struct decoder *decoder, const json_t *object,
				   const struct frames *frames)
{
	const char *text = json_string_value(json_object_get(object, "events"));
	struct event_log log = {
		get_u31(decoder, object, "rank"),
		get_u64(decoder, object, "origin_ticks"),
		get_u64(decoder, object, "origin_unix_ns"),
		get_seconds(decoder, object, "tick_seconds"),
		get_u64(decoder, object, "dropped"),
		g_array_new(false, false, sizeof(struct trace_event)),
	};

	require(decoder, log.tick_s <= RANK_LONGEST_TICK_S, "tick_seconds");
	require(decoder, packed_events_decode(text, log.events), "events");
	for (unsigned i = 0; i < log.events->len; i++) {
		const struct trace_event *event = log_event(&log, i);

		require(decoder,
			event->start <= event->end && event->bytes <= INT64_MAX &&
				event->frame < frames_count(frames) &&
				frame_is_mpi(frames_at(frames, event->frame)),
			"events");
	}
	return log;
}

static struct trace *decode_trace(struct decoder *decoder, const json_t *run,
				  const struct frames *frames)
{
	const json_t *object = json_object_get(run, "trace");
	const json_t *logs = get_list(decoder, object, "logs");
	const json_t *late_senders = get_list(decoder, run, "late_senders");
	struct trace *trace = trace_new();

	trace->unpaired = get_u64(decoder, object, "unpaired");
	if (has(object, "clock_error_seconds"))
		trace->clock_error_s = get_seconds(decoder, object, "clock_error_seconds");
	for (size_t i = 0; i < json_array_size(logs); i++)
		trace_add(trace, decode_log(decoder, json_array_get(logs, i), frames));
	for (size_t i = 0; i < json_array_size(late_senders); i++) {
		const json_t *site = json_array_get(late_senders, i);
		struct late_sender late = {
			get_text(decoder, site, "name"),
			decode_location(decoder, site),
			get_u64(decoder, site, "count"),
			get_seconds(decoder, site, "seconds"),
			get_seconds(decoder, site, "late_seconds"),
			get_u31(decoder, site, "late_rank"),
		};

		g_array_append_val(trace->late_senders, late);
	}
	return trace;
}

void decode_options(struct decoder *decoder, const json_t *object, struct run *run)
{
	run->has_dropped_options = get_flag(object, "options_dropped");
	decode_frames(decoder, json_object_get(object, "frames"), &run->frames);
	if (has(object, "sampling")) {
		run->stacks = decode_sampling(decoder, json_object_get(object, "sampling"),
					      frames_count(&run->frames));
		decode_hot_spots(decoder, get_list(decoder, object, "hot_spots"),
				 run->stacks->functions, false);
		decode_hot_spots(decoder, get_list(decoder, object, "hot_lines"),
				 run->stacks->lines, true);
	}
	if (has(object, "trace"))
		run->trace = decode_trace(decoder, object, &run->frames);
}
