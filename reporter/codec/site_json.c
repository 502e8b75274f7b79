#include "reporter/codec/site_json.h"

#include "reporter/codec/json_values.h"
#include "reporter/codec/packed.h"

enum {
	/* A packed row of per-rank statistics has the rank, the count, nanoseconds and bytes. */
	PACKED_WIDTH = 4,
	/* A row of "cells" has this many values if it lacks the extremes. */
	SHORT_ROW_LENGTH = 4,
};

GArray *stack_decode(struct decoder *decoder, const json_t *list)
{
	require(decoder, !list || json_array_size(list) > 0, "stack");
	return json_array_size(list) ? records_decode(decoder, &inlined_location_record, list)
				     : NULL;
}

/* Encodes a RECORD that has STATS embedded in it. */
static json_t *encode_with_stats(const struct record_type *type, const void *record,
				 const struct call_stats *stats)
{
	json_t *object = record_encode(type, record, false);

	record_set(object, "wait_seconds", real_or_null(call_stats_wait_s(stats)));
	return object;
}

json_t *sizes_encode(const struct sizes *sizes)
{
	json_t *list = json_array();

	for (unsigned class = 1; class < RANK_SIZE_CLASSES; ++class)
		if (sizes->counts[class])
			json_array_append_new(list,
					      json_pack("{sI sI}", "min_bytes",
							(json_int_t)size_class_min_bytes(class),
							"count", (json_int_t)sizes->counts[class]));
	if (sizes->unknown)
		json_array_append_new(list, json_pack("{sn sI}", "min_bytes", "count",
						      (json_int_t)sizes->unknown));
	return list;
}

static struct sizes sizes_decode(struct decoder *decoder, const json_t *list)
{
	struct sizes sizes = {0};

	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *row = json_array_get(list, i);
		const json_t *bytes = get_present(row, "min_bytes");
		uint64_t *count = &sizes.unknown;

		if (bytes)
			count = &sizes.counts[rank_size_class(
				decode_integer(decoder, bytes, "min_bytes", INT64_MAX))];
		*count = decode_integer(decoder, json_object_get(row, "count"), "count", INT64_MAX);
	}
	return sizes;
}

static GArray *per_rank_decode(struct decoder *decoder, const json_t *list)
{
	GArray *per_rank = array_new(struct per_rank_stats);

	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *row = json_array_get(list, i);
		struct per_rank_stats of_rank = {.lacks_extremes =
							 json_array_size(row) <= SHORT_ROW_LENGTH};

		record_decode(decoder, &per_rank_record, row, &of_rank);
		g_array_append_val(per_rank, of_rank);
	}
	return per_rank;
}

/* A large run has per-rank statistics only in its parts. They are needed until the addresses of
 * each source line have been joined, since the spread over ranks is worked out from them then. */
static json_t *packed_per_rank_encode(const struct call_site *site)
{
	g_autoptr(GArray) rows = packed_rows_new();

	array_for_each(const struct per_rank_stats, of_rank, site->per_rank) {
		double time_ns = round(of_rank->stats.seconds * 1e9);
		uint64_t row[PACKED_WIDTH] = {of_rank->rank, of_rank->stats.count,
					      time_ns < 0x1p63 ? (uint64_t)time_ns : INT64_MAX,
					      of_rank->stats.bytes};

		g_array_append_vals(rows, row, PACKED_WIDTH);
	}
	return json_string_take(packed_text(rows, PACKED_WIDTH));
}

static GArray *packed_per_rank_decode(struct decoder *decoder, const json_t *text)
{
	g_autoptr(GArray) rows = packed_parse(json_string_value(text), PACKED_WIDTH);
	GArray *per_rank = array_new(struct per_rank_stats);

	require(decoder, rows != NULL, "packed_cells");
	for (unsigned i = 0; rows && i < rows->len / PACKED_WIDTH; i++) {
		const uint64_t *row = packed_row(rows, PACKED_WIDTH, i);
		struct per_rank_stats of_rank = {
			(uint32_t)row[0],
			.lacks_extremes = true,
			{.count = row[1], .seconds = (double)row[2] / 1e9, .bytes = row[3]}};

		require(decoder, row[0] <= INT32_MAX && (row[1] | row[3]) <= INT64_MAX,
			"packed_cells");
		g_array_append_val(per_rank, of_rank);
	}
	return per_rank;
}

static json_t *sketch_encode(const struct sketch *sketch)
{
	return json_pack("{sI so}", "threshold", (json_int_t)sketch->threshold, "samples",
			 records_encode(&instance_record, sketch->instances));
}

static struct sketch sketch_decode(struct decoder *decoder, const json_t *object)
{
	struct sketch sketch = {
		decode_integer(decoder, json_object_get(object, "threshold"), "threshold",
			       INT64_MAX),
		records_decode(decoder, &instance_record, get_array(decoder, object, "samples"))};

	array_for_each(const struct collective_instance, instance, sketch.instances)
		require(decoder, instance->weight && instance->ranks, "samples");
	/* This divides by the weights. */
	if (!decoder->bad_field)
		sketch_tidy(&sketch);
	return sketch;
}

static json_t *site_encode(const struct call_site *site, bool is_of_large_run)
{
	json_t *object = encode_with_stats(&call_site_record, site, &site->stats);

	record_set(object, "sizes", sizes_encode(&site->sizes));
	if (site->spread.ranks)
		record_set(object, "spread", record_encode(&spread_record, &site->spread, false));
	if (!is_of_large_run)
		record_set(object, "cells", records_encode(&per_rank_record, site->per_rank));
	else if (site->per_rank)
		record_set(object, "packed_cells", packed_per_rank_encode(site));
	if (site->stack)
		record_set(object, "stack", records_encode(&inlined_location_record, site->stack));
	if (site->sketch.instances)
		record_set(object, "sketch", sketch_encode(&site->sketch));
	return object;
}

struct call_site *site_decode(struct decoder *decoder, const json_t *object)
{
	struct call_site *site = g_new0(struct call_site, 1);
	const json_t *value;

	record_decode(decoder, &call_site_record, object, site);
	if ((value = get_present(object, "wait_seconds"))) {
		site->stats.wait_s = decode_seconds(decoder, value, "wait_seconds");
		site->stats.split_s = site->stats.seconds;
	}
	site->spread.squares = NAN;
	if ((value = get_present(object, "spread")))
		record_decode(decoder, &spread_record, value, &site->spread);
	if ((value = get_present(object, "packed_cells")))
		site->per_rank = packed_per_rank_decode(decoder, value);
	else if (get_present(object, "cells"))
		site->per_rank = per_rank_decode(decoder, get_array(decoder, object, "cells"));
	if (isnan(site->spread.squares) && site->per_rank)
		site_compute_spread(site);
	site->stack = stack_decode(decoder, get_present(object, "stack"));
	if (get_present(object, "sizes"))
		site->sizes = sizes_decode(decoder, get_array(decoder, object, "sizes"));
	else if (function_traits(site->name)->starts)
		site->sizes.unknown = site->stats.bytes ? site->stats.count : 0;
	else
		site->sizes = sizes_from_extremes(&site->stats);
	if ((value = get_present(object, "sketch")))
		site->sketch = sketch_decode(decoder, value);
	return site;
}

json_t *sites_encode(const struct run *run)
{
	json_t *list = json_array();

	for (unsigned i = 0; i < run->sites->len; i++)
		json_array_append_new(
			list, site_encode(run_site(run, i), run->size > MAX_RANKS_WITH_STATS));
	return list;
}

json_t *functions_encode(const struct run *run)
{
	g_autoptr(GArray) functions = run_functions(run);
	json_t *list = json_array();

	array_for_each(const struct function, function, functions)
		json_array_append_new(
			list, encode_with_stats(&function_record, function, &function->stats));
	return list;
}
