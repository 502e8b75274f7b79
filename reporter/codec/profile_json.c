#include "reporter/codec/profile_json.h"

#include "reporter/analysis/efficiency.h"
#include "reporter/analysis/findings/findings.h"
#include "reporter/analysis/rank_states.h"
#include "reporter/codec/json_options.h"
#include "reporter/codec/json_sites.h"
#include "reporter/codec/json_values.h"
#include "reporter/util/format.h"

json_t *efficiency_json(struct time_sums sums)
{
	struct efficiency efficiency = efficiency_of(sums);

	/* clang-format off */
	return json_pack("{so so so so so so so sb}",
			 "mpi_share", real_or_null(efficiency.mpi_share),
			 "parallel", real_or_null(efficiency.parallel),
			 "load_balance", real_or_null(efficiency.load_balance),
			 "communication", real_or_null(efficiency.communication),
			 "wait_share", real_or_null(efficiency.wait_share),
			 "load_balance_within_nodes", real_or_null(efficiency.balance_within_nodes),
			 "load_balance_between_nodes", real_or_null(efficiency.balance_between_nodes),
			 "estimated", efficiency.is_estimated);
	/* clang-format on */
}

static json_t *wait_json(const struct current_call *current)
{
	json_t *ranks = json_array();

	for (unsigned i = 0; current->waiting_for && i < current->waiting_for->len; i++)
		json_array_append_new(ranks, json_integer(awaited_rank(current, i)));
	/* clang-format off */
	return json_pack("{sb so sb sb sb}",
			 "other_thread", current->is_of_other_thread,
			 "waiting_for", ranks,
			 "waiting_for_each", current->is_sure,
			 "waiting_for_any_source", current->waits_for_any,
			 "waiting_for_unknown", current->waits_for_others);
	/* clang-format on */
}

static json_t *current_call_json(const struct current_call *current, bool is_inside)
{
	json_t *object;

	if (!current->name || current->is_inside != is_inside)
		return json_null();
	object = call_json(current->name, &current->location);
	json_object_set_new(object, "seconds", real_or_null(current->seconds));
	return is_inside ? joined(object, wait_json(current)) : object;
}

static json_t *peers_json(const struct current_call *current)
{
	json_t *rows = json_array();

	for (unsigned i = 0; i < current->peers->len; i++) {
		const struct peer *peer = &g_array_index(current->peers, struct peer, i);

		json_array_append_new(rows,
				      json_pack("[i I I b b]", (int)peer->rank,
						(json_int_t)peer->sends, (json_int_t)peer->receives,
						peer->awaits_send, peer->awaits_receive));
	}
	return json_pack("{so sb}", "peers", rows, "receives_from_any", current->receives_from_any);
}

static json_t *number_or_null(uint32_t number)
{
	return number ? json_integer(number) : json_null();
}

static json_t *rank_json(const struct rank *rank)
{
	/* clang-format off */
	json_t *object = json_pack("{si ss ss ss? sb sb sb sf sf sf sf sf si sb ss? so so so so so}",
				   "rank", (int)rank->rank,
				   "host", rank->host,
				   "program", rank->program,
				   "step", rank->step,
				   "finalized", rank->finalized,
				   "running", rank->is_running,
				   "lower_bound", rank->is_lower_bound,
				   "elapsed_seconds", rank->elapsed_s,
				   "paused_seconds", rank->paused_s,
				   "suspended_seconds", rank->suspended_s,
				   "mpi_seconds", rank->mpi_s,
				   "other_threads_seconds", rank->other_threads_s,
				   "partners", (int)rank->partners,
				   "any_source", rank->uses_any_source,
				   "cpu_list", rank->binding.cpu_list,
				   "cpus", number_or_null(rank->binding.cpus),
				   "host_cpus", number_or_null(rank->binding.host_cpus),
				   "omp_threads", number_or_null(rank->binding.threads),
				   "in_call", current_call_json(&rank->current_call, true),
				   "after_call", current_call_json(&rank->current_call, false));
	/* clang-format on */

	return rank->current_call.peers ? joined(object, peers_json(&rank->current_call)) : object;
}

static json_t *rank_states_json(const struct run *run)
{
	g_auto(rank_states_t) states = rank_states_of(run);
	json_t *list = json_array();

	for (unsigned i = 0; i < states.groups->len; i++) {
		const struct rank_group *group = states.groups->pdata[i];
		const struct current_call *current = group->current_call;
		g_autofree char *ranks = format_ranges(group->ranges, G_MAXLONG);

		/* clang-format off */
		json_array_append_new(list, json_pack("{ss si ss so so so sb sb}",
			"ranks", ranks,
			"count", (int)ranges_count(group->ranges),
			"state", rank_state_name(group->state),
			"call", current && current->name ? call_json(current->name, &current->location) : json_null(),
			"min_seconds", real_or_null(group->least_s),
			"max_seconds", real_or_null(group->most_s),
			"ended_first", group->ended_early,
			"culprit", group->is_culprit));
		/* clang-format on */
	}
	return list;
}

static json_t *flow_json(struct flow flow)
{
	return json_pack("{sI sI}", "count", (json_int_t)flow.count, "bytes",
			 (json_int_t)flow.bytes);
}

static json_t *matrix_json(const struct matrix *matrix)
{
	json_t *list = matrix->links ? json_array() : json_null();

	for (unsigned i = 0; matrix->links && i < matrix->links->len; i++) {
		const struct link *link = matrix_link(matrix, i);

		json_array_append_new(list, joined(json_pack("{si si}", "from", (int)link->from,
							     "to", (int)link->to),
						   flow_json(link->flow)));
	}
	return list;
}

static json_t *traffic_json(const struct run *run)
{
	struct traffic traffic = matrix_traffic(run);
	json_t *unlisted = json_object();

	for (int locality = 0; locality < LOCALITY_COUNT; locality++)
		json_object_set_new(unlisted, locality_name(locality),
				    flow_json(run->matrix.unlisted[locality]));
	/* clang-format off */
	return joined(flow_json(traffic.all), json_pack("{so ss so sb}",
		"off_node_share", real_or_null(traffic.off_node_share),
		"matrix_by", matrix_is_by_node(run) ? "node" : "rank",
		"unlisted", unlisted,
		"partial", run->matrix.lacks_messages));
	/* clang-format on */
}

static json_t *all_sizes_json(const struct run *run)
{
	json_t *object = json_object();

	for (int class = 0; class < CALL_CLASSES_WITH_BYTES; ++class) {
		struct sizes sizes = run_sizes(run, class);

		json_object_set_new(object, call_class_name(class), sizes_json(&sizes));
	}
	return object;
}

static json_t *timeline_json(const struct timeline *timeline)
{
	json_t *elapsed = json_array();
	json_t *mpi = json_array();

	for (unsigned i = 0; i < timeline_length(timeline); i++) {
		json_array_append_new(elapsed, json_real(timeline->elapsed_s[i]));
		json_array_append_new(mpi, json_real(timeline->mpi_s[i]));
	}
	return json_pack("{sf so so}", "step_seconds", timeline->step_s, "elapsed_seconds", elapsed,
			 "mpi_seconds", mpi);
}

static json_t *caveats_json(const struct run *run)
{
	json_t *list = json_array();

	for (unsigned caveat = 1; caveat < CAVEAT_LIMIT; caveat <<= 1)
		if (run->caveats & caveat)
			json_array_append_new(list, json_string(caveat_name(caveat)));
	return list;
}

static json_t *run_json(const struct run *run)
{
	struct time_sums sums = time_sums_of_run(run);

	/* clang-format off */
	return json_pack("{ss si ss ss ss ss? ss so si si so si sI sf so so so so so so so so}",
			 "id", run->id,
			 "repeat", (int)run->repeat,
			 "program", run->program,
			 "command", run->command,
			 "mpi", run->mpi,
			 "mpip", run->mpip,
			 "state", run_state_name(run),
			 "caveats", caveats_json(run),
			 "size", (int)run->size,
			 "ranks_seen", (int)run->ranks->len,
			 "launched", number_or_null(run->launched),
			 "cpus", (int)run->cpus,
			 "start_time", (json_int_t)run->start_unix_s,
			 "elapsed_seconds", sums.span_s,
			 "efficiency", efficiency_json(sums),
			 "whereabouts", rank_states_json(run),
			 "functions", functions_json(run),
			 "sites", sites_json(run),
			 "sizes", all_sizes_json(run),
			 "timeline", run->timeline.step_s > 0 ? timeline_json(&run->timeline) : json_null(),
			 "traffic", run->matrix.links ? traffic_json(run) : json_null(),
			 "matrix", matrix_json(&run->matrix));
	/* clang-format on */
}

static json_t *findings_json(const struct profile *profile)
{
	g_autoptr(GPtrArray) findings = findings_of(profile);
	json_t *list = json_array();

	for (unsigned i = 0; i < findings->len; i++) {
		const struct finding *finding = findings_at(findings, i);
		g_autofree char *ranks =
			finding->ranges ? format_ranges(finding->ranges, G_MAXLONG) : NULL;

		/* clang-format off */
		json_array_append_new(list, json_pack("{ss ss++ ss ss so so so so ss?}",
			"kind", finding->kind,
			"message", finding->evidence, " ", finding->next_step,
			"evidence", finding->evidence,
			"next_step", finding->next_step,
			"lost_core_seconds", real_or_null(finding->lost_core_s),
			"share", real_or_null(finding->share),
			"run", finding->run_index == FINDING_OF_NO_RUN ? json_null() : json_integer(finding->run_index),
			"call", finding->call ? call_json(finding->call, &finding->location) : json_null(),
			"ranks", ranks));
		/* clang-format on */
	}
	return list;
}

static json_t *job_json(const struct profile *profile)
{
	if (!profile->cluster)
		return json_null();
	return json_pack("{ss sI ss*}", "cluster", profile->cluster, "id",
			 (json_int_t)profile->job_id, "step", profile->step);
}

/* The ranks of a large run would take gigabytes as one tree of values, so they are written one by
 * one. */
struct writer {
	GString *text;
	bool is_indented;
	const char *line_start; /* at the depth that has been reached */
};

static int append(const char *buffer, size_t size, void *data)
{
	struct writer *writer = data;

	if (size == 1 && buffer[0] == '\n')
		g_string_append(writer->text, writer->line_start);
	else
		g_string_append_len(writer->text, buffer, (gssize)size);
	return 0;
}

/* Takes over VALUE, and writes it on a line of its own, or several. */
static void write_value(struct writer *writer, const char *line_start, json_t *value, bool is_first)
{
	writer->line_start = writer->is_indented ? line_start : "";
	g_string_append_printf(writer->text, "%s%s", is_first ? "" : ",", writer->line_start);
	json_dump_callback(value, append, writer,
			   JSON_STYLE | (writer->is_indented ? JSON_INDENT(2) : JSON_COMPACT));
	json_decref(value);
}

/* Adds a list to the object that has just been written. */
static void open_list(struct writer *writer, const char *key)
{
	g_string_truncate(writer->text, writer->text->len - strlen(writer->line_start) - 1);
	g_string_append_printf(writer->text, writer->is_indented ? ",%s  \"%s\": [" : ",%s\"%s\":[",
			       writer->line_start, key);
}

static void close_list(struct writer *writer, const char *line_start)
{
	if (writer->is_indented)
		g_string_append_printf(writer->text, "%s  ]%s}", line_start, line_start);
	else
		g_string_append(writer->text, "]}");
}

static json_t *head_json(const struct profile *profile)
{
	/* clang-format off */
	return json_pack("{si so ss si si so sb sb sb so so}",
			 "format", PROFILE_FORMAT,
			 "job", job_json(profile),
			 "state", profile_state_name(profile_state(profile)),
			 "damaged_files", (int)profile->damaged_files,
			 "ranks_in_init", (int)profile->ranks_in_init,
			 "init_seconds", profile->init_s > 0 ? json_real(profile->init_s) : json_null(),
			 "lost_preload", profile->has_lost_preload,
			 "lost_node", profile->has_lost_node,
			 "excluded", profile->has_excluded,
			 "efficiency", efficiency_json(time_sums_of_profile(profile)),
			 "findings", findings_json(profile));
	/* clang-format on */
}

char *json_render(const struct profile *profile, bool indented)
{
	struct writer writer = {g_string_new(NULL), indented, ""};

	write_value(&writer, "\n", head_json(profile), true);
	g_string_erase(writer.text, 0, (gssize)strlen(writer.line_start));
	open_list(&writer, "runs");
	for (unsigned i = 0; i < profile->runs->len; i++) {
		const struct run *run = profile->runs->pdata[i];

		write_value(&writer, "\n    ", joined(run_json(run), options_json(run)), i == 0);
		open_list(&writer, "ranks");
		for (unsigned r = 0; r < run->ranks->len; r++)
			write_value(&writer, "\n        ", rank_json(run_rank(run, r)), r == 0);
		close_list(&writer, "\n    ");
	}
	close_list(&writer, "\n");
	return g_string_free(writer.text, false);
}
