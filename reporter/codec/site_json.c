#include "reporter/codec/site_json.h"

#include "reporter/codec/json_values.h"
#include "reporter/codec/packed.h"
#include "reporter/model/callers.h"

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
							 json_array_size(row) <= SHORT_ROW_LENGTH,
						 .work_before_s = NAN};

		record_decode(decoder, &per_rank_record, row, &of_rank);
		g_array_append_val(per_rank, of_rank);
	}
	return per_rank;
}

static uint64_t whole_ns(double seconds)
{
	return seconds * 1e9 < 0x1p63 ? (uint64_t)round(seconds * 1e9) : INT64_MAX;
}

/* A large run has per-rank statistics only in its parts. They are needed until the addresses of
 * each source line have been joined, since the spread over ranks is worked out from them then. */
static json_t *packed_per_rank_encode(const struct call_site *site)
{
	g_autoptr(GArray) rows = packed_rows_new();

	array_for_each(const struct per_rank_stats, of_rank, site->per_rank) {
		uint64_t row[PACKED_WIDTH] = {of_rank->rank, of_rank->stats.count,
					      whole_ns(of_rank->stats.seconds),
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
			{.count = row[1], .seconds = (double)row[2] / 1e9, .bytes = row[3]},
			NAN};

		require(decoder, row[0] <= INT32_MAX && (row[1] | row[3]) <= INT64_MAX,
			"packed_cells");
		g_array_append_val(per_rank, of_rank);
	}
	return per_rank;
}

/* This has the work before the call site for each of its ranks, in whole microseconds. */
static json_t *packed_work_encode(const struct call_site *site)
{
	g_autoptr(GArray) rows = packed_rows_new();

	array_for_each(const struct per_rank_stats, of_rank, site->per_rank)
		g_array_append_vals(rows, &(uint64_t){whole_ns(of_rank->work_before_s) / 1000}, 1);
	return json_string_take(packed_text(rows, 1));
}

static void packed_work_decode(struct decoder *decoder, const json_t *text, struct call_site *site)
{
	g_autoptr(GArray) rows = packed_parse(json_string_value(text), 1);

	require(decoder, rows && site->per_rank && rows->len == site->per_rank->len, "packed_work");
	for (unsigned i = 0; !decoder->bad_field && rows && site->per_rank && i < rows->len; i++)
		site_per_rank(site, i)->work_before_s = (double)*packed_row(rows, 1, i) / 1e6;
}

static json_t *callers_encode(const struct call_site *site, bool with_derived)
{
	json_t *list = json_array();

	for (unsigned i = 0; site->callers && i < site->callers->len; i++) {
		const struct caller *caller = &g_array_index(site->callers, struct caller, i);
		json_t *object = record_encode(&caller_record, caller, with_derived);

		if (with_derived) {
			record_set(object, "share", json_real(caller_share(site, caller)));
			record_set(
				object, "seconds",
				json_real(caller_share(site, caller) * site_main_thread_s(site)));
		}
		record_set(object, "stack",
			   records_encode(&inlined_location_record, caller->stack));
		json_array_append_new(list, object);
	}
	return list;
}

static void callers_decode(struct decoder *decoder, const json_t *list, struct call_site *site)
{
	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *object = json_array_get(list, i);
		struct caller caller = {
			.stack = stack_decode(decoder, get_array(decoder, object, "stack"))};

		record_decode(decoder, &caller_record, object, &caller);
		if (caller.stack)
			callers_add(site, caller.stack, caller.sampled_s);
	}
}

/* Adds what a part needs for estimating the waiting. */
static void estimate_inputs_encode(json_t *object, const struct call_site *site)
{
	json_t *ids = json_array();
	json_t *classes = json_array();
	unsigned count = LENGTH_CLASSES;

	array_for_each(const uint32_t, id, site->ids)
		json_array_append_new(ids, json_integer(*id));
	while (count && site->length_class_s[count - 1] == 0)
		count--;
	for (unsigned class = 0; class < count; ++class)
		json_array_append_new(classes, json_real(site->length_class_s[class]));
	record_set(object, "ids", ids);
	record_set(object, "length_classes", classes);
}

static void estimate_inputs_decode(struct decoder *decoder, const json_t *object,
				   struct call_site *site)
{
	const json_t *ids = get_array(decoder, object, "ids");
	const json_t *classes = get_array(decoder, object, "length_classes");

	site->ids = array_new(uint32_t);
	for (size_t i = 0; i < json_array_size(ids); i++)
		g_array_append_vals(site->ids,
				    &(uint32_t){(uint32_t)decode_integer(
					    decoder, json_array_get(ids, i), "ids", INT32_MAX)},
				    1);
	for (size_t i = 0; i < MIN(json_array_size(classes), LENGTH_CLASSES); i++)
		site->length_class_s[i] =
			decode_seconds(decoder, json_array_get(classes, i), "length_classes");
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

static json_t *site_encode(const struct call_site *site, bool is_of_large_run, bool with_derived)
{
	json_t *object = encode_with_stats(&call_site_record, site, &site->stats);

	if (site->previous.name)
		record_set(object, "previous",
			   record_encode(&site_name_record, &site->previous, false));
	if (site->waiting)
		record_set(object, "waiting",
			   record_encode(&site_waiting_record, site->waiting, false));
	record_set(object, "callers", callers_encode(site, with_derived));
	record_set(object, "sizes", sizes_encode(&site->sizes));
	if (site->spread.ranks)
		record_set(object, "spread", record_encode(&spread_record, &site->spread, false));
	if (!is_of_large_run)
		record_set(object, "cells", records_encode(&per_rank_record, site->per_rank));
	else if (site->per_rank)
		record_set(object, "packed_cells", packed_per_rank_encode(site));
	if (site->per_rank && site->work_before_s >= 0)
		record_set(object, "packed_work", packed_work_encode(site));
	if (site->ids)
		estimate_inputs_encode(object, site);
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
	if ((value = get_present(object, "previous")))
		record_decode(decoder, &site_name_record, value, &site->previous);
	if ((value = get_present(object, "waiting")))
		record_decode(decoder, &site_waiting_record, value, site_waiting_of(site));
	callers_decode(decoder, json_object_get(object, "callers"), site);
	if (get_present(object, "ids"))
		estimate_inputs_decode(decoder, object, site);
	site->spread.squares = site->spread.work_before.max = NAN;
	if ((value = get_present(object, "spread")))
		record_decode(decoder, &spread_record, value, &site->spread);
	if ((value = get_present(object, "packed_cells")))
		site->per_rank = packed_per_rank_decode(decoder, value);
	else if (get_present(object, "cells"))
		site->per_rank = per_rank_decode(decoder, get_array(decoder, object, "cells"));
	if ((value = get_present(object, "packed_work")))
		packed_work_decode(decoder, value, site);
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

json_t *sites_encode(const struct run *run, bool with_derived)
{
	json_t *list = json_array();

	for (unsigned i = 0; i < run->sites->len; i++)
		json_array_append_new(list,
				      site_encode(run_site(run, i),
						  run->size > MAX_RANKS_WITH_STATS, with_derived));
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
