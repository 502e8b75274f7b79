#include "reporter/codec/call_log_json.h"

#include "reporter/codec/json_values.h"
#include "reporter/codec/packed.h"

enum {
	CALL_WIDTH = 5,
	LINK_WIDTH = 2,
};

static json_t *calls_encode(const GArray *calls)
{
	g_autoptr(GArray) rows = packed_rows_new();

	array_for_each(const struct logged_call, call, calls)
		g_array_append_vals(rows,
				    (uint64_t[]){call->start_ticks, call->ticks, call->site_id,
						 call->link_count, call->flags},
				    CALL_WIDTH);
	return json_string_take(packed_text(rows, CALL_WIDTH));
}

static json_t *links_encode(const GArray *links)
{
	g_autoptr(GArray) rows = packed_rows_new();

	array_for_each(const struct call_link, link, links)
		g_array_append_vals(rows, (uint64_t[]){link->peer, link->number}, LINK_WIDTH);
	return json_string_take(packed_text(rows, LINK_WIDTH));
}

json_t *call_logs_encode(const GArray *logs)
{
	json_t *list = json_array();

	array_for_each(const struct call_log, log, logs) {
		json_t *object = record_encode(&call_log_record, log, false);

		record_set(object, "calls", calls_encode(log->calls));
		record_set(object, "links", links_encode(log->links));
		json_array_append_new(list, object);
	}
	return list;
}

static struct call_log call_log_decode(struct decoder *decoder, const json_t *object)
{
	g_autoptr(GArray) calls =
		packed_parse(json_string_value(json_object_get(object, "calls")), CALL_WIDTH);
	g_autoptr(GArray) links =
		packed_parse(json_string_value(json_object_get(object, "links")), LINK_WIDTH);
	struct call_log log = {.calls = array_new(struct logged_call),
			       .links = array_new(struct call_link)};
	uint64_t end_ticks = 0;
	size_t link_count = 0;

	record_decode(decoder, &call_log_record, object, &log);
	for (unsigned i = 0; calls && i < calls->len / CALL_WIDTH; i++) {
		const uint64_t *row = packed_row(calls, CALL_WIDTH, i);
		struct logged_call call = {row[0], row[1], (uint32_t)row[2], (uint8_t)row[3],
					   row[4] & CALL_FLAGS};

		require(decoder,
			call.start_ticks >= end_ticks && (row[0] | row[1]) < MAX_LOGGED_TICKS,
			"calls");
		end_ticks = call.start_ticks + call.ticks;
		link_count += call.link_count;
		g_array_append_val(log.calls, call);
	}
	for (unsigned i = 0; links && i < links->len / LINK_WIDTH; i++) {
		const uint64_t *row = packed_row(links, LINK_WIDTH, i);

		g_array_append_vals(
			log.links,
			&(struct call_link){(uint32_t)row[0], (uint32_t)row[1] & LINK_NUMBER_MASK},
			1);
	}
	require(decoder, log.calls->len && log.links->len == link_count, "links");
	return log;
}

GArray *call_logs_decode(struct decoder *decoder, const json_t *list)
{
	GArray *logs = call_logs_new();

	for (size_t i = 0; i < json_array_size(list); i++) {
		struct call_log log = call_log_decode(decoder, json_array_get(list, i));

		g_array_append_val(logs, log);
	}
	return logs;
}
