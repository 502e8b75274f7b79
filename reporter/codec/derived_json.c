#include "reporter/codec/derived_json.h"

#include "reporter/analysis/findings/findings.h"
#include "reporter/analysis/rank_states.h"
#include "reporter/codec/json_values.h"
#include "reporter/codec/site_json.h"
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

json_t *budget_json(const struct budget *budget)
{
	json_t *shares = json_object();
	json_t *excused = json_object();

	for (int share = 0; share < SHARE_COUNT; share++) {
		json_object_set_new(shares, share_name(share), real_or_null(budget->shares[share]));
		if (budget->excused_shares[share] > 0)
			json_object_set_new(excused, share_name(share),
					    real_or_null(MIN(budget->excused_shares[share],
							     budget->shares[share])));
	}
	return json_pack("{so sb so so}", "core_seconds", real_or_null(budget->core_s), "allocated",
			 budget->is_allocated, "shares", shares, "excused", excused);
}

static json_t *call_json(const char *name, const struct location *location)
{
	return joined(json_pack("{ss}", "name", name),
		      record_encode(&location_record, location, false));
}

static json_t *rank_states_json(const struct rank_states *states)
{
	json_t *list = json_array();

	pointers_for_each(const struct rank_group, group, states->groups) {
		const struct current_call *current = group->current_call;
		g_autofree char *ranks = format_ranges(group->ranges, G_MAXLONG);

		/* clang-format off */
		json_array_append_new(list, json_pack("{ss si ss so so so sb sb}",
			"ranks", ranks,
			"count", (int)ranges_count(group->ranges),
			"state", rank_state_name(group->state),
			"call", current && current->name ? call_json(current->name, &current->location) : json_null(),
			"min_seconds", real_or_null(group->min_s),
			"max_seconds", real_or_null(group->max_s),
			"ended_first", group->ended_early,
			"culprit", group->is_culprit));
		/* clang-format on */
	}
	return list;
}

static json_t *cycle_json(const GArray *cycle)
{
	json_t *list = json_array();

	array_for_each(const uint32_t, rank, cycle)
		json_array_append_new(list, json_integer(*rank));
	return list;
}

static json_t *all_sizes_json(const struct run *run)
{
	json_t *object = json_object();

	for (int class = 0; class < CALL_CLASSES_WITH_BYTES; ++class) {
		struct sizes sizes = run_sizes(run, class);

		json_object_set_new(object, call_class_name(class), sizes_encode(&sizes));
	}
	return object;
}

static json_t *findings_json(const struct profile *profile, const struct budget *budget)
{
	g_autoptr(GPtrArray) findings = findings_of(profile, budget);
	json_t *list = json_array();

	pointers_for_each(const struct finding, finding, findings) {
		g_autofree char *ranks =
			finding->ranges ? format_ranges(finding->ranges, G_MAXLONG) : NULL;

		/* clang-format off */
		json_array_append_new(list, json_pack("{ss ss++++ ss ss? ss so so so so so so so ss?}",
			"kind", finding->kind,
			"message", finding->evidence, finding->promise ? " " : "", finding->promise ?: "", " ", finding->next_step,
			"evidence", finding->evidence,
			"promise", finding->promise,
			"next_step", finding->next_step,
			"seconds_now", real_or_null(finding->seconds_now),
			"seconds_without", real_or_null(finding->seconds_without),
			"lost_core_seconds", real_or_null(finding->lost_core_s),
			"share", real_or_null(finding->share),
			"budget_share", real_or_null(finding->budget_share),
			"run", finding->run_index == FINDING_OF_NO_RUN ? json_null() : json_integer(finding->run_index),
			"call", finding->call ? call_json(finding->call, &finding->location) : json_null(),
			"ranks", ranks));
		/* clang-format on */
	}
	return list;
}

static void set_for_traffic(json_t *object, const struct run *run)
{
	struct traffic traffic = matrix_traffic(run);

	joined(object, record_encode(&flow_record, &traffic.all, false));
	record_set(object, "off_node_share", real_or_null(traffic.off_node_share));
	record_set(object, "matrix_by", json_string(matrix_is_by_node(run) ? "node" : "rank"));
}

void derived_set_for_run(json_t *object, const struct run *run)
{
	g_auto(rank_states_t) states = rank_states_of(run);
	struct time_sums sums = time_sums_of_run(run);

	record_set(object, "state", json_string(run_state_name(run)));
	record_set(object, "ranks_seen", json_integer(run->ranks->len));
	record_set(object, "elapsed_seconds", json_real(sums.duration_s));
	record_set(object, "efficiency", efficiency_json(sums));
	record_set(object, "whereabouts", rank_states_json(&states));
	if (states.cycle)
		record_set(object, "deadlock_cycle", cycle_json(states.cycle));
	record_set(object, "functions", functions_encode(run));
	record_set(object, "sizes", all_sizes_json(run));
	if (run->matrix.links)
		set_for_traffic(json_object_get(object, "traffic"), run);
}

void derived_set_for_profile(json_t *object, const struct profile *profile)
{
	g_autoptr(budget_t) budget = budget_of(profile);

	record_set(object, "budget", budget_json(budget));
	record_set(object, "efficiency", efficiency_json(time_sums_of_profile(profile)));
	record_set(object, "findings", findings_json(profile, budget));
}
