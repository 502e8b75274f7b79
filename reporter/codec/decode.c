#include "reporter/codec/decode.h"

#include <math.h>

#include "reporter/codec/decode_options.h"
#include "reporter/codec/decode_site.h"
#include "reporter/codec/profile_json.h"
#include "reporter/util/error.h"

static GArray *decode_awaited(struct decoder *decoder, const json_t *list)
{
	GArray *ranks;

	if (json_array_size(list) == 0)
		return NULL;
	ranks = g_array_new(false, false, sizeof(uint32_t));
	for (size_t i = 0; i < json_array_size(list); i++) {
		uint32_t rank = (uint32_t)as_number(decoder, json_array_get(list, i), "waiting_for",
						    INT32_MAX);

		require(decoder, i == 0 || rank > g_array_index(ranks, uint32_t, i - 1),
			"waiting_for");
		g_array_append_val(ranks, rank);
	}
	return ranks;
}

static GArray *decode_peers(struct decoder *decoder, const json_t *list)
{
	GArray *peers;

	if (!json_is_array(list))
		return NULL;
	peers = g_array_new(false, false, sizeof(struct peer));
	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *row = json_array_get(list, i);
		struct peer peer = {
			(uint32_t)as_number(decoder, json_array_get(row, 0), "peers", INT32_MAX),
			(uint32_t)as_number(decoder, json_array_get(row, 1), "peers", UINT32_MAX),
			(uint32_t)as_number(decoder, json_array_get(row, 2), "peers", UINT32_MAX),
			json_is_true(json_array_get(row, 3)),
			json_is_true(json_array_get(row, 4)),
		};

		g_array_append_val(peers, peer);
	}
	return peers;
}

static struct current_call decode_current_call(struct decoder *decoder, const json_t *rank)
{
	const json_t *call = json_object_get(rank, has(rank, "in_call") ? "in_call" : "after_call");
	struct current_call current = {
		.is_inside = has(rank, "in_call"),
		.is_of_other_thread = get_flag(call, "other_thread"),
		.seconds = has(call, "seconds") ? get_seconds(decoder, call, "seconds") : NAN,
		.waiting_for = decode_awaited(decoder, json_object_get(call, "waiting_for")),
		.waits_for_any = get_flag(call, "waiting_for_any_source"),
		.waits_for_others = get_flag(call, "waiting_for_unknown"),
		.is_sure = get_flag(call, "waiting_for_each"),
		.peers = decode_peers(decoder, json_object_get(rank, "peers")),
		.receives_from_any = get_flag(rank, "receives_from_any"),
	};

	if (!is_absent(call)) {
		current.name = get_text(decoder, call, "name");
		current.location = decode_location(decoder, call);
	}
	return current;
}

static struct rank decode_rank(struct decoder *decoder, const json_t *object, const struct run *run)
{
	struct rank rank = {
		.rank = get_u31(decoder, object, "rank"),
		.host = get_text(decoder, object, "host"),
		.program = has(object, "program") ? get_text(decoder, object, "program")
						  : run->program,
		.step = get_optional_text(decoder, object, "step"),
		.finalized = get_flag(object, "finalized"),
		.is_running = get_flag(object, "running"),
		.elapsed_s = get_seconds(decoder, object, "elapsed_seconds"),
		.mpi_s = get_seconds(decoder, object, "mpi_seconds"),
		.other_threads_s = get_seconds(decoder, object, "other_threads_seconds"),
		.paused_s = get_optional_seconds(decoder, object, "paused_seconds"),
		.suspended_s = get_optional_seconds(decoder, object, "suspended_seconds"),
		.partners = get_optional_u31(decoder, object, "partners"),
		.uses_any_source = get_flag(object, "any_source"),
		.binding = {get_optional_text(decoder, object, "cpu_list"),
			    get_optional_u31(decoder, object, "cpus"),
			    get_optional_u31(decoder, object, "host_cpus"),
			    get_optional_u31(decoder, object, "omp_threads")},
		.current_call = decode_current_call(decoder, object),
	};

	require(decoder, rank.rank < run->size, "rank");
	require(decoder, rank.mpi_s <= rank.elapsed_s, "mpi_seconds");
	rank.is_lower_bound =
		has(object, "lower_bound") ? get_flag(object, "lower_bound") : !rank.finalized;
	return rank;
}

static struct flow decode_flow(struct decoder *decoder, const json_t *object)
{
	return (struct flow){get_u64(decoder, object, "count"), get_u64(decoder, object, "bytes")};
}

static struct matrix decode_matrix(struct decoder *decoder, const json_t *run, uint32_t size)
{
	const json_t *links = get_list(decoder, run, "matrix");
	const json_t *traffic = json_object_get(run, "traffic");
	const json_t *unlisted = json_object_get(traffic, "unlisted");
	struct matrix matrix = matrix_new();

	for (size_t i = 0; i < json_array_size(links); i++) {
		const json_t *row = json_array_get(links, i);
		struct link link = {get_u31(decoder, row, "from"), get_u31(decoder, row, "to"),
				    decode_flow(decoder, row)};

		require(decoder, link.from < size && link.to < size, "matrix");
		g_array_append_val(matrix.links, link);
	}
	for (int locality = 0; locality < LOCALITY_COUNT; locality++)
		matrix.unlisted[locality] =
			decode_flow(decoder, json_object_get(unlisted, locality_name(locality)));
	matrix.lacks_messages = get_flag(traffic, "partial");
	return matrix;
}

static struct timeline decode_timeline(struct decoder *decoder, const json_t *object)
{
	const json_t *elapsed = get_list(decoder, object, "elapsed_seconds");
	const json_t *mpi = get_list(decoder, object, "mpi_seconds");
	/* JSON has rounded it. */
	struct timeline timeline = {
		.step_s = exp2(round(log2(get_seconds(decoder, object, "step_seconds"))))};

	require(decoder, json_array_size(elapsed) <= TIMELINE_BUCKETS, "timeline");
	for (size_t i = 0; i < MIN(json_array_size(elapsed), TIMELINE_BUCKETS); i++) {
		timeline.elapsed_s[i] = as_seconds(decoder, json_array_get(elapsed, i), "timeline");
		timeline.mpi_s[i] = as_seconds(decoder, json_array_get(mpi, i), "timeline");
	}
	return timeline;
}

static unsigned decode_caveats(const json_t *list)
{
	unsigned caveats = 0;

	for (size_t i = 0; i < json_array_size(list); i++)
		for (unsigned caveat = 1; caveat < CAVEAT_LIMIT; caveat <<= 1)
			if (g_strcmp0(json_string_value(json_array_get(list, i)),
				      caveat_name(caveat)) == 0)
				caveats |= caveat;
	return caveats;
}

static struct run *decode_run(struct decoder *decoder, const json_t *object)
{
	struct run *run = run_new();
	const json_t *sites = get_list(decoder, object, "sites");
	const json_t *ranks = get_list(decoder, object, "ranks");

	run->id = get_text(decoder, object, "id");
	run->size = get_u31(decoder, object, "size");
	run->repeat = get_u31(decoder, object, "repeat");
	run->program = get_text(decoder, object, "program");
	run->command = get_text(decoder, object, "command");
	run->mpi = get_text(decoder, object, "mpi");
	run->start_unix_s = (int64_t)get_u64(decoder, object, "start_time");
	run->cpus = get_u31(decoder, object, "cpus");
	run->caveats = decode_caveats(json_object_get(object, "caveats"));
	run->launched = get_optional_u31(decoder, object, "launched");
	run->mpip = get_optional_text(decoder, object, "mpip");
	if (has(object, "matrix"))
		run->matrix = decode_matrix(decoder, object, run->size);
	if (has(object, "timeline"))
		run->timeline = decode_timeline(decoder, json_object_get(object, "timeline"));
	for (size_t i = 0; i < json_array_size(sites); i++)
		g_ptr_array_add(run->sites, decode_site(decoder, json_array_get(sites, i)));
	for (size_t i = 0; i < json_array_size(ranks); i++) {
		struct rank rank = decode_rank(decoder, json_array_get(ranks, i), run);

		g_array_append_val(run->ranks, rank);
	}
	decode_options(decoder, object, run);
	g_array_sort(run->ranks, compare_leading_ranks);
	for (unsigned i = 1; i < run->ranks->len; i++)
		require(decoder, run_rank(run, i - 1)->rank < run_rank(run, i)->rank, "rank");
	require(decoder, run->ranks->len > 0 && run->ranks->len <= run->size, "ranks");
	return run;
}

struct profile *profile_decode(json_t *root, GError **error)
{
	g_autoptr(profile_t) profile = profile_new();
	struct decoder decoder = {0};
	uint32_t format = get_u31(&decoder, root, "format");
	const json_t *job = json_object_get(root, "job");
	const json_t *runs = get_list(&decoder, root, "runs");

	if (format > PROFILE_FORMAT) {
		fail(error, "it has format %u; a newer mpi-profile can read it", format);
		return NULL;
	}
	require(&decoder, format > 0, "format");
	profile->damaged_files = get_u31(&decoder, root, "damaged_files");
	profile->ranks_in_init = get_optional_u31(&decoder, root, "ranks_in_init");
	profile->init_s = get_optional_seconds(&decoder, root, "init_seconds");
	profile->has_lost_preload = get_flag(root, "lost_preload");
	profile->has_lost_node = get_flag(root, "lost_node");
	profile->has_excluded = get_flag(root, "excluded");
	profile->is_live = g_strcmp0(json_string_value(json_object_get(root, "state")),
				     profile_state_name(PROFILE_RUNNING)) == 0;
	if (!is_absent(job)) {
		profile->step = get_optional_text(&decoder, job, "step");
		profile->cluster = get_text(&decoder, job, "cluster");
		profile->job_id =
			(uint32_t)as_number(&decoder, json_object_get(job, "id"), "id", UINT32_MAX);
	}
	for (size_t i = 0; i < json_array_size(runs) && !decoder.bad_field; i++)
		g_ptr_array_add(profile->runs, decode_run(&decoder, json_array_get(runs, i)));
	if (decoder.bad_field) {
		damaged(error, "its field '%s' is missing or damaged", decoder.bad_field);
		return NULL;
	}
	return g_steal_pointer(&profile);
}
