#include "reporter/codec/rank_json.h"

#include <math.h>

#include "reporter/codec/record_scanner.h"

static json_t *open_call_encode(const struct current_call *call)
{
	json_t *object = record_encode(&open_call_record, call, false);
	json_t *ranks = json_array();

	for (unsigned i = 0; call->waiting_for && i < call->waiting_for->len; i++)
		json_array_append_new(ranks, json_integer(awaited_rank(call, i)));
	record_set(object, "waiting_for", ranks);
	return object;
}

static void open_call_decode(struct decoder *decoder, const json_t *object,
			     struct current_call *call)
{
	const json_t *list = json_object_get(object, "waiting_for");

	record_decode(decoder, &open_call_record, object, call);
	call->is_inside = true;
	if (json_array_size(list))
		call->waiting_for = array_new(uint32_t);
	for (size_t i = 0; i < json_array_size(list); i++) {
		uint32_t rank = (uint32_t)decode_integer(decoder, json_array_get(list, i),
							 "waiting_for", INT32_MAX);

		require(decoder, i == 0 || rank > awaited_rank(call, i - 1), "waiting_for");
		g_array_append_val(call->waiting_for, rank);
	}
}

json_t *rank_encode(const struct rank *rank)
{
	const struct current_call *call = &rank->current_call;
	json_t *object = record_encode(&rank_record, rank, false);

	if (call->name && call->is_inside)
		record_set(object, "in_call", open_call_encode(call));
	else if (call->name)
		record_set(object, "after_call", record_encode(&last_call_record, call, false));
	if (call->peers) {
		record_set(object, "peers", records_encode(&peer_record, call->peers));
		record_set(object, "receives_from_any", json_boolean(call->receives_from_any));
	}
	return object;
}

static void current_call_decode(struct decoder *decoder, const json_t *object,
				struct current_call *call)
{
	const json_t *value;

	if ((value = get_present(object, "in_call")))
		open_call_decode(decoder, value, call);
	else if ((value = get_present(object, "after_call")))
		record_decode(decoder, &last_call_record, value, call);
	if (json_is_array(value = json_object_get(object, "peers")))
		call->peers = records_decode(decoder, &peer_record, value);
	call->receives_from_any = json_is_true(json_object_get(object, "receives_from_any"));
}

/* Returns the remaining members of the object that has been entered, or NULL if there are none. */
static json_t *read_other_members(struct json_reader *reader)
{
	json_t *object = NULL;

	for (json_t *key; (key = json_reader_next_key(reader)); json_decref(key)) {
		object = object ?: json_object();
		json_object_set_new(object, json_string_value(key), json_reader_value(reader));
	}
	return object;
}

static struct rank rank_decode(struct decoder *decoder, struct json_reader *reader,
			       struct record_scanner *scanner)
{
	static const struct rank empty = {.current_call.seconds = NAN};
	struct rank rank = empty;
	size_t length;
	const char *text = json_reader_look_ahead(reader, &length);
	json_auto_t *object = NULL;

	length = record_scanner_read(scanner, text, length, &rank);
	json_reader_skip(reader, length);
	object = length ? read_other_members(reader) : json_reader_value(reader);
	if (length && record_scanner_has_missed(scanner, object)) {
		json_auto_t *scanned = record_encode(&rank_record, &rank, false);

		json_object_update_missing(object, scanned);
		length = 0;
	}
	if (!length) {
		rank = empty;
		record_decode(decoder, &rank_record, object, &rank);
		if (!get_present(object, "lower_bound"))
			rank.is_lower_bound = !rank.finalized;
	}
	require(decoder, rank.mpi_s <= rank.elapsed_s, "mpi_seconds");
	if (object)
		current_call_decode(decoder, object, &rank.current_call);
	return rank;
}

void ranks_decode(struct decoder *decoder, struct json_reader *reader, GArray *ranks)
{
	g_autoptr(record_scanner_t) scanner = record_scanner_new(&rank_record);

	while (json_reader_next_element(reader)) {
		if (decoder->bad_field) {
			json_decref(json_reader_value(reader));
		} else {
			struct rank rank = rank_decode(decoder, reader, scanner);

			g_array_append_val(ranks, rank);
		}
	}
}
