#include "reporter/codec/json_sites.h"

#include "reporter/codec/json_values.h"
#include "reporter/codec/packed.h"

json_t *location_json(const struct location *location)
{
	/* clang-format off */
	return json_pack("{ss? so ss? ss? ss? so}",
			 "file", location->file,
			 "line", location->file ? json_integer(location->line) : json_null(),
			 "caller", location->caller,
			 "module", location->module,
			 "module_id", location->module_id,
			 "offset", location->module ? json_integer((json_int_t)location->offset)
						 : json_null());
	/* clang-format on */
}

json_t *call_json(const char *name, const struct location *location)
{
	return joined(json_pack("{ss}", "name", name), location_json(location));
}

json_t *stack_json(const GArray *stack)
{
	json_t *list = json_array();

	for (unsigned i = 0; i < stack->len; i++) {
		const struct location *frame = stack_frame(stack, i);

		json_array_append_new(list,
				      joined(location_json(frame),
					     json_pack("{sb}", "inlined", frame->is_inlined)));
	}
	return list;
}

static json_t *if_counted(const struct call_stats *stats, json_t *value)
{
	if (stats->count)
		return value;
	json_decref(value);
	return json_null();
}

static json_t *stats_json(const struct call_stats *stats)
{
	/* clang-format off */
	return json_pack("{sI sf sb so so sf sI so so}",
			 "count", (json_int_t)stats->count,
			 "seconds", stats->seconds,
			 "estimated", stats->is_estimated,
			 "wait_seconds", real_or_null(call_stats_wait_s(stats)),
			 "min_seconds", if_counted(stats, json_real(stats->min_seconds)),
			 "max_seconds", stats->max_seconds,
			 "bytes", (json_int_t)stats->bytes,
			 "min_bytes", if_counted(stats, json_integer((json_int_t)stats->min_bytes)),
			 "max_bytes", if_counted(stats, json_integer((json_int_t)stats->max_bytes)));
	/* clang-format on */
}

/* The nearest double to a count may lie beyond JSON's integers. */
static json_int_t whole(double count)
{
	return count < 0x1p63 ? (json_int_t)count : INT64_MAX;
}

static json_t *spread_json(const struct spread *spread)
{
	json_t *object;

	if (spread->ranks == 0)
		return json_null();
	/* clang-format off */
	object = json_pack("{si sf si sf si}",
			   "ranks", (int)spread->ranks,
			   "min_seconds", spread->seconds.min,
			   "min_rank", (int)spread->seconds.min_rank,
			   "max_seconds", spread->seconds.max,
			   "max_rank", (int)spread->seconds.max_rank);
	return !isfinite(spread->squares) ? object : joined(object, json_pack("{sf sI si sI si}",
			   "squared_seconds", spread->squares,
			   "min_bytes", whole(spread->bytes.min),
			   "min_bytes_rank", (int)spread->bytes.min_rank,
			   "max_bytes", whole(spread->bytes.max),
			   "max_bytes_rank", (int)spread->bytes.max_rank));
	/* clang-format on */
}

static json_t *cells_json(const GArray *cells)
{
	json_t *list = cells ? json_array() : json_null();

	for (unsigned i = 0; cells && i < cells->len; i++) {
		const struct per_rank_stats *of_rank =
			&g_array_index(cells, struct per_rank_stats, i);
		const struct call_stats *stats = &of_rank->stats;

		json_array_append_new(
			list,
			json_pack(of_rank->lacks_extremes ? "[i I f I]" : "[i I f I f f I I]",
				  (int)of_rank->rank, (json_int_t)stats->count, stats->seconds,
				  (json_int_t)stats->bytes, stats->min_seconds, stats->max_seconds,
				  (json_int_t)stats->min_bytes, (json_int_t)stats->max_bytes));
	}
	return list;
}

/* A large run has cells only in its parts, until the addresses of each line have been joined. */
static json_t *packed_cells_json(const GArray *cells)
{
	g_autoptr(GArray) rows = packed_rows_new();

	for (unsigned i = 0; i < cells->len; i++) {
		const struct per_rank_stats *of_rank =
			&g_array_index(cells, struct per_rank_stats, i);
		uint64_t row[PACKED_CELL_WIDTH] = {
			of_rank->rank, of_rank->stats.count,
			(uint64_t)whole(round(of_rank->stats.seconds * 1e9)), of_rank->stats.bytes};

		g_array_append_vals(rows, row, PACKED_CELL_WIDTH);
	}
	return json_taking(packed_text(rows, PACKED_CELL_WIDTH));
}

json_t *sizes_json(const struct sizes *sizes)
{
	json_t *list = json_array();

	for (unsigned class = 1; class < RANK_SIZE_CLASSES; ++class)
		if (sizes->counts[class])
			json_array_append_new(list,
					      json_pack("{sI sI}", "min_bytes",
							(json_int_t)size_class_least_bytes(class),
							"count", (json_int_t)sizes->counts[class]));
	if (sizes->unknown)
		json_array_append_new(list, json_pack("{sn sI}", "min_bytes", "count",
						      (json_int_t)sizes->unknown));
	return list;
}

static json_t *sketch_json(const struct sketch *sketch)
{
	json_t *rows = json_array();

	for (unsigned i = 0; i < sketch->instances->len; i++) {
		const struct collective_instance *instance = sketch_instance(sketch, i);

		json_array_append_new(rows, json_pack("[I I i i f]", (json_int_t)instance->name,
						      (json_int_t)instance->weight,
						      (int)instance->members, (int)instance->ranks,
						      instance->least_s));
	}
	return json_pack("{sI so}", "threshold", (json_int_t)sketch->threshold, "samples", rows);
}

json_t *sites_json(const struct run *run)
{
	bool is_large = run->size > MAX_RANKS_WITH_STATS;
	json_t *list = json_array();

	for (unsigned i = 0; i < run->sites->len; i++) {
		const struct call_site *site = run->sites->pdata[i];
		json_t *object =
			joined(call_json(site->name, &site->location), stats_json(&site->stats));

		json_object_set_new(object, "other_threads_seconds",
				    json_real(site->other_threads_s));
		json_object_set_new(object, "sizes", sizes_json(&site->sizes));
		json_object_set_new(object, "spread", spread_json(&site->spread));
		json_object_set_new(object, "cells", cells_json(is_large ? NULL : site->per_rank));
		if (is_large && site->per_rank)
			json_object_set_new(object, "packed_cells",
					    packed_cells_json(site->per_rank));
		if (site->stack)
			json_object_set_new(object, "stack", stack_json(site->stack));
		if (site->sketch.instances)
			json_object_set_new(object, "sketch", sketch_json(&site->sketch));
		json_array_append_new(list, object);
	}
	return list;
}

json_t *functions_json(const struct run *run)
{
	g_autoptr(GArray) functions = run_functions(run);
	json_t *list = json_array();

	for (unsigned i = 0; i < functions->len; i++) {
		const struct function *function = &g_array_index(functions, struct function, i);

		json_array_append_new(list, joined(json_pack("{ss}", "name", function->name),
						   stats_json(&function->stats)));
	}
	return list;
}
