#include "reporter/codec/json_options.h"

#include "reporter/codec/json_sites.h"
#include "reporter/codec/json_values.h"
#include "reporter/codec/packed_events.h"
#include "reporter/model/hot_spots.h"

static json_t *frames_json(const struct frames *frames)
{
	json_t *list = json_array();

	for (uint32_t i = 0; i < frames_count(frames); i++) {
		const struct frame *frame = frames_at(frames, i);

		json_array_append_new(
			list,
			json_pack("{ss? so}", "name", frame->name, "stack",
				  frame->locations ? stack_json(frame->locations) : json_null()));
	}
	return list;
}

static json_t *hot_spots_json(const GArray *spots, bool has_lines)
{
	json_t *list = json_array();

	for (unsigned i = 0; i < spots->len; i++) {
		const struct hot_spot *spot = hot_spots_at(spots, i);
		/* clang-format off */
		json_t *object = json_pack("{ss? ss? ss? sf s{si sf si sf si}}",
			"symbol", spot->location.caller,
			"module", spot->location.module,
			"inside", spot->inside,
			"seconds", spot->seconds,
			"spread",
				"ranks", (int)spot->ranks,
				"min_seconds", spot->of_rank.min,
				"min_rank", (int)spot->of_rank.min_rank,
				"max_seconds", spot->of_rank.max,
				"max_rank", (int)spot->of_rank.max_rank);
		/* clang-format on */

		if (has_lines)
			joined(object, json_pack("{ss? si}", "file", spot->location.file, "line",
						 (int)spot->location.line));
		json_array_append_new(list, object);
	}
	return list;
}

static json_t *sampling_json(const struct stacks *stacks)
{
	json_t *branches = json_array();
	json_t *leaves = stacks->leaves ? json_array() : json_null();

	for (unsigned i = 1; i < stacks->branches->len; i++) {
		const struct branch *branch = stacks_branch(stacks, i);

		json_array_append_new(branches, json_pack("[i i f]", (int)branch->parent,
							  (int)branch->frame, branch->seconds));
	}
	for (unsigned i = 0; stacks->leaves && i < stacks->leaves->len; i++) {
		const struct leaf *leaf = stacks_leaf(stacks, i);

		json_array_append_new(
			leaves, json_pack("[i i o f]", (int)leaf->rank, (int)leaf->frame,
					  leaf->inside == NO_FRAME ? json_null()
								   : json_integer(leaf->inside),
					  leaf->seconds));
	}
	/* clang-format off */
	return json_pack("{si sf sf so so}",
			 "ranks", (int)stacks->ranks,
			 "cpu_seconds", stacks->cpu_s,
			 "seconds", stacks_sampled_s(stacks),
			 "branches", branches,
			 "leaves", leaves);
	/* clang-format on */
}

static json_t *late_senders_json(const struct trace *trace)
{
	json_t *list = json_array();

	for (unsigned i = 0; i < trace->late_senders->len; i++) {
		const struct late_sender *late = trace_late_sender(trace, i);

		/* clang-format off */
		json_array_append_new(list, joined(call_json(late->name, &late->location),
			json_pack("{sI sf sf si}",
				  "count", (json_int_t)late->count,
				  "seconds", late->seconds,
				  "late_seconds", late->late_s,
				  "late_rank", (int)late->late_rank)));
		/* clang-format on */
	}
	return list;
}

static json_t *trace_json(const struct trace *trace)
{
	json_t *logs = json_array();

	/* clang-format off */
	for (unsigned i = 0; i < trace->logs->len; i++) {
		const struct event_log *log = trace_log(trace, i);

		json_array_append_new(logs, json_pack("{si sI sI sf sI so}",
			"rank", (int)log->rank,
			"origin_ticks", (json_int_t)log->origin_ticks,
			"origin_unix_ns", (json_int_t)log->origin_unix_ns,
			"tick_seconds", log->tick_s,
			"dropped", (json_int_t)log->dropped,
			"events", json_taking(packed_events_encode(log->events))));
	}
	return json_pack("{sI sI sI so so}",
			 "count", (json_int_t)trace->event_count,
			 "dropped", (json_int_t)trace_dropped(trace),
			 "unpaired", (json_int_t)trace->unpaired,
			 "clock_error_seconds", real_or_null(trace->clock_error_s),
			 "logs", logs);
	/* clang-format on */
}

json_t *options_json(const struct run *run)
{
	const struct stacks *stacks = run->stacks;

	/* clang-format off */
	return json_pack("{so? so? so? sb so so? so?}",
			 "hot_spots", stacks ? hot_spots_json(stacks->functions, false) : NULL,
			 "hot_lines", stacks ? hot_spots_json(stacks->lines, true) : NULL,
			 "late_senders", run->trace ? late_senders_json(run->trace) : NULL,
			 "options_dropped", run->has_dropped_options,
			 "frames", frames_json(&run->frames),
			 "sampling", stacks ? sampling_json(stacks) : NULL,
			 "trace", run->trace ? trace_json(run->trace) : NULL);
	/* clang-format on */
}
