#include "reporter/codec/run_json.h"

#include <math.h>

#include "reporter/codec/call_log_json.h"
#include "reporter/codec/derived_json.h"
#include "reporter/codec/rank_json.h"
#include "reporter/codec/sample_and_trace_json.h"
#include "reporter/codec/site_json.h"

static json_t *traffic_encode(const struct matrix *matrix, bool with_derived)
{
	json_t *object = record_encode(&traffic_record, matrix, with_derived);
	json_t *unlisted = json_object();

	for (int locality = 0; locality < LOCALITY_COUNT; locality++)
		record_set(unlisted, locality_name(locality),
			   record_encode(&flow_record, &matrix->unlisted[locality], false));
	record_set(object, "unlisted", unlisted);
	return object;
}

static void matrix_decode(struct decoder *decoder, const json_t *object, struct run *run)
{
	const json_t *traffic = json_object_get(object, "traffic");
	const json_t *unlisted = json_object_get(traffic, "unlisted");
	struct matrix *matrix = &run->matrix;

	matrix->links = records_decode(decoder, &link_record, get_array(decoder, object, "matrix"));
	array_for_each(const struct link, link, matrix->links)
		require(decoder, link->from < run->size && link->to < run->size, "matrix");
	record_decode(decoder, &traffic_record, traffic, matrix);
	for (int locality = 0; locality < LOCALITY_COUNT; locality++)
		record_decode(decoder, &flow_record,
			      json_object_get(unlisted, locality_name(locality)),
			      &matrix->unlisted[locality]);
}

static json_t *timeline_encode(const struct timeline *timeline)
{
	json_t *object = record_encode(&timeline_record, timeline, false);
	json_t *elapsed = json_array();
	json_t *mpi = json_array();

	for (unsigned i = 0; i < timeline_length(timeline); i++) {
		json_array_append_new(elapsed, json_real(timeline->elapsed_s[i]));
		json_array_append_new(mpi, json_real(timeline->mpi_s[i]));
	}
	record_set(object, "elapsed_seconds", elapsed);
	record_set(object, "mpi_seconds", mpi);
	return object;
}

static void timeline_decode(struct decoder *decoder, const json_t *object,
			    struct timeline *timeline)
{
	const json_t *elapsed = get_array(decoder, object, "elapsed_seconds");
	const json_t *mpi = get_array(decoder, object, "mpi_seconds");

	record_decode(decoder, &timeline_record, object, timeline);
	/* The step is a power of two, which the JSON has rounded. */
	timeline->step_s = exp2(round(log2(timeline->step_s)));
	require(decoder, json_array_size(elapsed) <= TIMELINE_BUCKETS, "timeline");
	for (size_t i = 0; i < MIN(json_array_size(elapsed), TIMELINE_BUCKETS); i++) {
		timeline->elapsed_s[i] =
			decode_seconds(decoder, json_array_get(elapsed, i), "timeline");
		timeline->mpi_s[i] = decode_seconds(decoder, json_array_get(mpi, i), "timeline");
	}
}

static json_t *caveats_encode(unsigned caveats)
{
	json_t *list = json_array();

	for (unsigned caveat = 1; caveat < CAVEAT_LIMIT; caveat <<= 1)
		if (caveats & caveat)
			json_array_append_new(list, json_string(caveat_name(caveat)));
	return list;
}

static unsigned caveats_decode(const json_t *list)
{
	unsigned caveats = 0;

	for (size_t i = 0; i < json_array_size(list); i++)
		for (unsigned caveat = 1; caveat < CAVEAT_LIMIT; caveat <<= 1)
			if (g_strcmp0(json_string_value(json_array_get(list, i)),
				      caveat_name(caveat)) == 0)
				caveats |= caveat;
	return caveats;
}

static json_t *regions_encode(const GPtrArray *regions)
{
	json_t *list = json_array();

	pointers_for_each(const struct region, region, regions) {
		json_t *object = record_encode(&region_record, region, false);

		record_set(object, "functions",
			   records_encode(&region_function_record, region->functions));
		json_array_append_new(list, object);
	}
	return list;
}

static GPtrArray *regions_decode(struct decoder *decoder, const json_t *list)
{
	GPtrArray *regions = regions_new();

	require(decoder, json_array_size(list) <= MAX_REGIONS, "regions");
	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *object = json_array_get(list, i);
		struct region *region = g_new0(struct region, 1);

		record_decode(decoder, &region_record, object, region);
		require(decoder, region->ranks > 0, "regions");
		region->functions = records_decode(decoder, &region_function_record,
						   get_array(decoder, object, "functions"));
		g_ptr_array_add(regions, region);
	}
	return regions;
}

json_t *run_encode(const struct run *run, bool with_derived)
{
	json_t *object = record_encode(&run_record, run, with_derived);

	record_set(object, "caveats", caveats_encode(run->caveats));
	record_set(object, "sites", sites_encode(run, with_derived));
	if (run->call_logs)
		record_set(object, "call_logs", call_logs_encode(run->call_logs));
	if (run->regions)
		record_set(object, "regions", regions_encode(run->regions));
	if (run->timeline.step_s > 0)
		record_set(object, "timeline", timeline_encode(&run->timeline));
	if (run->matrix.links)
		record_set(object, "traffic", traffic_encode(&run->matrix, with_derived));
	record_set(object, "matrix", records_encode(&link_record, run->matrix.links));
	sample_and_trace_encode(object, run, with_derived);
	if (with_derived)
		derived_set_for_run(object, run);
	return object;
}

/* Decodes the ranks into RUN as they come, and returns the run's other fields as a new object. */
static json_t *read_ranks(struct decoder *decoder, struct json_reader *reader, struct run *run)
{
	json_t *fields = json_object();

	if (!json_reader_enter(reader, '{')) {
		json_decref(json_reader_value(reader));
		return fields;
	}
	for (json_t *key; (key = json_reader_next_key(reader)); json_decref(key)) {
		if (strcmp(json_string_value(key), "ranks") != 0 ||
		    !json_reader_enter(reader, '[')) {
			json_object_set_new(fields, json_string_value(key),
					    json_reader_value(reader));
			continue;
		}
		ranks_decode(decoder, reader, run->ranks);
	}
	return fields;
}

struct run *run_decode(struct decoder *decoder, struct json_reader *reader)
{
	struct run *run = run_new();
	json_auto_t *object = read_ranks(decoder, reader, run);
	const json_t *sites = get_array(decoder, object, "sites");

	record_decode(decoder, &run_record, object, run);
	run->caveats = caveats_decode(json_object_get(object, "caveats"));
	if (get_present(object, "matrix"))
		matrix_decode(decoder, object, run);
	if (get_present(object, "regions"))
		run->regions = regions_decode(decoder, get_array(decoder, object, "regions"));
	if (get_present(object, "timeline"))
		timeline_decode(decoder, json_object_get(object, "timeline"), &run->timeline);
	for (size_t i = 0; i < json_array_size(sites); i++)
		g_ptr_array_add(run->sites, site_decode(decoder, json_array_get(sites, i)));
	array_for_each(struct rank, rank, run->ranks) {
		require(decoder, rank->rank < run->size, "rank");
		rank->program = rank->program ? rank->program : run->program;
	}
	sample_and_trace_decode(decoder, object, run);
	if (get_present(object, "call_logs"))
		run->call_logs = call_logs_decode(decoder, get_array(decoder, object, "call_logs"));
	array_sort(run->ranks, compare_leading_ranks);
	for (unsigned i = 1; i < run->ranks->len; i++)
		require(decoder, run_rank(run, i - 1)->rank < run_rank(run, i)->rank, "rank");
	require(decoder, run->ranks->len > 0 && run->ranks->len <= run->size, "ranks");
	return run;
}
