#include "reporter/codec/decode_site.h"

#include <math.h>

#include "reporter/codec/json_sites.h"
#include "reporter/codec/packed.h"

struct location decode_location(struct decoder *decoder, const json_t *object)
{
	struct location location = {
		.module = get_optional_text(decoder, object, "module"),
		.module_id = get_optional_text(decoder, object, "module_id"),
		.caller = get_optional_text(decoder, object, "caller"),
		.file = get_optional_text(decoder, object, "file"),
	};

	if (location.module)
		location.offset = get_u64(decoder, object, "offset");
	if (location.file)
		location.line = get_u31(decoder, object, "line");
	return location;
}

GArray *decode_stack(struct decoder *decoder, const json_t *list)
{
	GArray *stack;

	if (is_absent(list))
		return NULL;
	require(decoder, json_array_size(list) > 0, "stack");
	stack = stack_new();
	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *object = json_array_get(list, i);
		struct location frame = decode_location(decoder, object);

		frame.is_inlined = get_flag(object, "inlined");
		g_array_append_val(stack, frame);
	}
	return stack;
}

static struct call_stats decode_stats(struct decoder *decoder, const json_t *object)
{
	struct call_stats stats = {
		.count = get_u64(decoder, object, "count"),
		.seconds = get_seconds(decoder, object, "seconds"),
		.max_seconds = get_seconds(decoder, object, "max_seconds"),
		.bytes = get_u64(decoder, object, "bytes"),
		.is_estimated = get_flag(object, "estimated"),
	};

	if (stats.count) {
		stats.min_seconds = get_seconds(decoder, object, "min_seconds");
		stats.min_bytes = get_u64(decoder, object, "min_bytes");
		stats.max_bytes = get_u64(decoder, object, "max_bytes");
	}
	if (has(object, "wait_seconds")) {
		stats.wait_s = get_seconds(decoder, object, "wait_seconds");
		stats.split_s = stats.seconds;
	}
	return stats;
}

struct spread decode_spread(struct decoder *decoder, const json_t *object)
{
	struct spread spread = {.squares = NAN};

	if (is_absent(object))
		return spread;
	spread.ranks = get_u31(decoder, object, "ranks");
	spread.seconds = (struct extremes){get_seconds(decoder, object, "min_seconds"),
					   get_seconds(decoder, object, "max_seconds"),
					   get_u31(decoder, object, "min_rank"),
					   get_u31(decoder, object, "max_rank")};
	if (!has(object, "squared_seconds"))
		return spread;
	spread.squares = json_number_value(json_object_get(object, "squared_seconds"));
	spread.bytes = (struct extremes){(double)get_u64(decoder, object, "min_bytes"),
					 (double)get_u64(decoder, object, "max_bytes"),
					 get_u31(decoder, object, "min_bytes_rank"),
					 get_u31(decoder, object, "max_bytes_rank")};
	return spread;
}

static uint64_t number_at(struct decoder *decoder, const json_t *row, size_t index,
			  const char *field, json_int_t max)
{
	return as_number(decoder, json_array_get(row, index), field, max);
}

static struct per_rank_stats decode_cell(struct decoder *decoder, const json_t *row)
{
	struct per_rank_stats of_rank = {
		.rank = (uint32_t)number_at(decoder, row, 0, "cells", INT32_MAX),
		.lacks_extremes = json_array_size(row) <= 4,
		.stats.count = number_at(decoder, row, 1, "cells", INT64_MAX),
		.stats.seconds = as_seconds(decoder, json_array_get(row, 2), "cells"),
		.stats.bytes = number_at(decoder, row, 3, "cells", INT64_MAX),
	};

	if (!of_rank.lacks_extremes) {
		of_rank.stats.min_seconds = as_seconds(decoder, json_array_get(row, 4), "cells");
		of_rank.stats.max_seconds = as_seconds(decoder, json_array_get(row, 5), "cells");
		of_rank.stats.min_bytes = number_at(decoder, row, 6, "cells", INT64_MAX);
		of_rank.stats.max_bytes = number_at(decoder, row, 7, "cells", INT64_MAX);
	}
	return of_rank;
}

static GArray *decode_cells(struct decoder *decoder, const json_t *list)
{
	GArray *cells;

	if (is_absent(list))
		return NULL;
	require(decoder, json_is_array(list), "cells");
	cells = g_array_new(false, false, sizeof(struct per_rank_stats));
	for (size_t i = 0; i < json_array_size(list); i++) {
		struct per_rank_stats of_rank = decode_cell(decoder, json_array_get(list, i));

		g_array_append_val(cells, of_rank);
	}
	return cells;
}

static GArray *decode_packed_cells(struct decoder *decoder, const json_t *text)
{
	g_autoptr(GArray) rows = packed_parse(json_string_value(text), PACKED_CELL_WIDTH);
	GArray *cells = g_array_new(false, false, sizeof(struct per_rank_stats));

	require(decoder, rows != NULL, "packed_cells");
	for (unsigned i = 0; rows && i < rows->len / PACKED_CELL_WIDTH; i++) {
		const uint64_t *row = packed_row(rows, PACKED_CELL_WIDTH, i);
		struct per_rank_stats of_rank = {
			(uint32_t)row[0],
			.lacks_extremes = true,
			{.count = row[1], .seconds = (double)row[2] / 1e9, .bytes = row[3]}};

		require(decoder, row[0] <= INT32_MAX && (row[1] | row[3]) <= INT64_MAX,
			"packed_cells");
		g_array_append_val(cells, of_rank);
	}
	return cells;
}

static struct sizes decode_sizes(struct decoder *decoder, const json_t *list)
{
	struct sizes sizes = {0};

	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *row = json_array_get(list, i);
		uint64_t count = get_u64(decoder, row, "count");

		if (has(row, "min_bytes"))
			sizes.counts[rank_size_class(get_u64(decoder, row, "min_bytes"))] = count;
		else
			sizes.unknown = count;
	}
	return sizes;
}

static struct sketch decode_sketch(struct decoder *decoder, const json_t *object)
{
	struct sketch sketch = sketch_new(get_u64(decoder, object, "threshold"));
	const json_t *rows = get_list(decoder, object, "samples");

	for (size_t i = 0; i < json_array_size(rows); i++) {
		const json_t *row = json_array_get(rows, i);
		struct collective_instance instance = {
			number_at(decoder, row, 0, "samples", INT64_MAX),
			number_at(decoder, row, 1, "samples", INT64_MAX),
			(uint32_t)number_at(decoder, row, 2, "samples", INT32_MAX),
			(uint32_t)number_at(decoder, row, 3, "samples", INT32_MAX),
			as_seconds(decoder, json_array_get(row, 4), "samples"),
		};

		require(decoder, instance.weight > 0 && instance.ranks > 0, "samples");
		if (instance.weight)
			g_array_append_val(sketch.instances, instance);
	}
	sketch_tidy(&sketch);
	return sketch;
}

struct call_site *decode_site(struct decoder *decoder, const json_t *object)
{
	struct call_site *site = g_new0(struct call_site, 1);

	site->name = get_text(decoder, object, "name");
	site->location = decode_location(decoder, object);
	site->stats = decode_stats(decoder, object);
	site->other_threads_s = get_optional_seconds(decoder, object, "other_threads_seconds");
	site->spread = decode_spread(decoder, json_object_get(object, "spread"));
	site->per_rank =
		has(object, "packed_cells")
			? decode_packed_cells(decoder, json_object_get(object, "packed_cells"))
			: decode_cells(decoder, json_object_get(object, "cells"));
	site->stack = decode_stack(decoder, json_object_get(object, "stack"));
	if (isnan(site->spread.squares) && site->per_rank)
		site_compute_spread(site);
	if (has(object, "sizes"))
		site->sizes = decode_sizes(decoder, get_list(decoder, object, "sizes"));
	else if (function_starts_persistent(site->name))
		site->sizes.unknown = site->stats.bytes ? site->stats.count : 0;
	else
		site->sizes = sizes_from_extremes(&site->stats);
	if (has(object, "sketch"))
		site->sketch = decode_sketch(decoder, json_object_get(object, "sketch"));
	return site;
}
