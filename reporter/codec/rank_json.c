#include "reporter/codec/rank_json.h"

#include <math.h>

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

void rank_decode(struct decoder *decoder, const json_t *object, GArray *ranks)
{
	struct rank rank = {.current_call.seconds = NAN};
	struct current_call *call = &rank.current_call;
	const json_t *value;

	record_decode(decoder, &rank_record, object, &rank);
	require(decoder, rank.mpi_s <= rank.elapsed_s, "mpi_seconds");
	if (!get_present(object, "lower_bound"))
		rank.is_lower_bound = !rank.finalized;
	if ((value = get_present(object, "in_call")))
		open_call_decode(decoder, value, call);
	else if ((value = get_present(object, "after_call")))
		record_decode(decoder, &last_call_record, value, call);
	if (json_is_array(value = json_object_get(object, "peers")))
		call->peers = records_decode(decoder, &peer_record, value);
	call->receives_from_any = json_is_true(json_object_get(object, "receives_from_any"));
	g_array_append_val(ranks, rank);
}
