#include "reporter/analysis/findings/findings.h"

#include "reporter/analysis/efficiency.h"
#include "reporter/analysis/findings/analysis.h"

/* A finding's text lists at most this many ranges of ranks. */
#define LISTED_RANGES 4

/* The head of kinds.h explains the members. */
static const struct finding_kind {
	void (*rule)(struct analysis *analysis);
	const char *name;
	unsigned needs, rules_out;
	bool is_always_reported;
	int precedence;
	double sorts_as_share;
} kinds[] = {
#define FINDING_KIND(...) {__VA_ARGS__},
#include "reporter/analysis/findings/kinds.h"
};

static void finding_free(void *data)
{
	struct finding *finding = data;

	if (!finding)
		return;
	g_free(finding->evidence);
	g_free(finding->next_step);
	g_clear_pointer(&finding->ranges, g_array_unref);
	g_free(finding);
}

bool loss_is_notable(const struct analysis *analysis, double lost_s)
{
	return lost_s >= NOTABLE_S && lost_s >= NOTABLE_SHARE * analysis->duration_s;
}

bool core_loss_is_notable(const struct analysis *analysis, double lost_core_s)
{
	const struct run_budget *run = analysis->run_budget;
	double core_s = run->cpus * run->time.length_s + run->empty_nodes_core_s;

	return lost_core_s > 0 &&
	       lost_core_s >=
		       core_s * MAX(MIN_BUDGET_SHARE, MIN_BUDGET_LOSS_S / run->time.length_s);
}

double charged_cpus(const struct analysis *analysis)
{
	const struct run_budget *run = analysis->run_budget;

	return run->cpus -
	       (run->time.length_s > 0 ? run->threadless_core_s / run->time.length_s : 0);
}

double usable_cpus(const struct analysis *analysis, const struct rank *rank)
{
	const struct node_allocation *node = holdings_find_node(analysis->profile, rank->host);
	double allocated = node ? (double)node->cores * analysis->budget->cpus_per_core : 0;

	return MIN(allocated ?: INFINITY, (double)rank->binding.host_cpus ?: INFINITY);
}

double time_saved_without(const struct analysis *analysis, size_t offset, unsigned *explained)
{
	const GArray *ranks =
		analysis->workload ? analysis->workload->workers : analysis->run->ranks;
	double max_work_s = 0, max_rest_s = 0, mean_s = 0;

	array_for_each(const struct rank, rank, ranks) {
		struct rank_time time = rank_time_of(rank);
		double part_s = G_STRUCT_MEMBER(double, &time, offset);

		max_work_s = MAX(max_work_s, rank_work_s(rank));
		max_rest_s = MAX(max_rest_s, rank_work_s(rank) - part_s);
		mean_s += part_s / ranks->len;
	}
	*explained = analysis->workload && max_work_s - max_rest_s - mean_s >=
						   MIN_EXPLAINED_SHARE *
							   analysis->workload->static_imbalance_s
			     ? INPUT_STATIC_IMBALANCE
			     : 0;
	return MAX(max_work_s - max_rest_s, mean_s);
}

void add_core_finding(struct analysis *analysis, double lost_core_s, const struct call_site *site,
		      GArray *ranges, const char *evidence, const char *next_step)
{
	struct finding *finding = g_new(struct finding, 1);

	*finding = (struct finding){
		.kind = analysis->kind->name,
		.evidence = g_strdup(evidence),
		.next_step = g_strdup(next_step),
		.lost_core_s = lost_core_s,
		.run_index = analysis->run_index,
		.call = site ? site->name : NULL,
		.location = site ? site->location : (struct location){0},
		.ranges = ranges ? g_array_ref(ranges) : NULL,
		.row = analysis->kind,
	};
	finding->evidence[0] = g_ascii_toupper(evidence[0]);
	analysis->inputs &= ~analysis->kind->rules_out;
	g_ptr_array_add(analysis->findings, finding);
}

void add_finding(struct analysis *analysis, double lost_s, const struct call_site *site,
		 GArray *ranges, const char *evidence, const char *next_step)
{
	double cpus = charged_cpus(analysis);

	if (analysis->kind->needs & INPUT_WORKLOAD)
		cpus *= (double)analysis->workload->workers->len / analysis->run->ranks->len;
	add_core_finding(analysis, MIN(lost_s, analysis->duration_s) * cpus, site, ranges, evidence,
			 next_step);
}

const char *describe_call(struct analysis *analysis, const char *name,
			  const struct location *location)
{
	return analysis_printf(analysis, "%s at %s", keep(analysis->out, format_printable(name)),
			       keep(analysis->out, format_location(location, COMMAND_WIDTH)));
}

const char *describe_ranks(struct analysis *analysis, const GArray *ranges)
{
	return keep(analysis->out, format_ranks(ranges, LISTED_RANGES));
}

const char *describe_share(struct analysis *analysis, double share)
{
	return analysis_printf(analysis, "%.0f%%", 100 * CLAMP(share, 0, 1));
}

static void apply_rules(struct analysis analysis)
{
	struct text_buffer out = text_buffer_new(false);

	analysis.out = &out;
	analysis.inputs = analysis.run ? INPUT_RUN | INPUT_TRANSFER | INPUT_STARVATION
				       : INPUT_OUTSIDE_RUNS | INPUT_ENDING;
	if (analysis.workload &&
	    analysis.workload->mean_work_s < EFFICIENCY_ACCEPTABLE * analysis.duration_s)
		analysis.inputs |=
			INPUT_WORKLOAD | INPUT_STATIC_IMBALANCE | INPUT_DYNAMIC_IMBALANCE;
	for (analysis.kind = kinds; analysis.kind < kinds + G_N_ELEMENTS(kinds); analysis.kind++)
		if ((analysis.inputs & analysis.kind->needs) == analysis.kind->needs)
			analysis.kind->rule(&analysis);
	g_free(text_buffer_finish(&out));
}

/* Returns a key that is equal for runs which were launched alike. */
static char *launch_key(const struct run *run)
{
	const char *step = run_rank(run, 0)->step;

	return g_strdup_printf("%u %u %s %s", run->size, run->launched, step ? step : "",
			       run->command);
}

static GPtrArray *analyze_runs(const struct profile *profile, const struct budget *budget)
{
	g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	GPtrArray *findings = g_ptr_array_new_with_free_func(finding_free);

	for (unsigned i = 0; i < profile->runs->len; i++) {
		char *key = launch_key(profile->runs->pdata[i]);
		unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key));

		g_hash_table_replace(counts, key, GUINT_TO_POINTER(count + 1));
	}
	for (unsigned i = 0; i < profile->runs->len; i++) {
		const struct run *run = profile->runs->pdata[i];
		g_autofree char *key = launch_key(run);

		apply_rules((struct analysis){profile, budget, run, &budget->runs[i],
					      budget->runs[i].workload,
					      time_sums_of_run(run).duration_s,
					      GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)),
					      .run_index = i, .findings = findings});
	}
	return findings;
}

static int by_importance(const void *a, const void *b)
{
	const struct finding *first = *(struct finding *const *)a;
	const struct finding *second = *(struct finding *const *)b;

	return ORDER(second->row->precedence, first->row->precedence)
		       ?: ORDER(MAX(second->budget_share, second->row->sorts_as_share), MAX(first->budget_share, first->row->sorts_as_share))
		       ?: ORDER(second->lost_core_s, first->lost_core_s);
}

/* A program that has the same fault in many runs gets one finding: that of its worst run, with the
 * loss of all of them. */
static GPtrArray *join_runs(GPtrArray *all, const struct profile *profile)
{
	g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	GPtrArray *joined = g_ptr_array_new_with_free_func(finding_free);

	g_ptr_array_sort(all, by_importance);
	for (unsigned i = 0; i < all->len; i++) {
		const struct finding *finding = findings_at(all, i);
		const struct run *run = profile->runs->pdata[finding->run_index];
		g_autofree char *key = g_strconcat(finding->kind, " ", run->program, NULL);
		struct finding *worst = g_hash_table_lookup(by_key, key);

		if (worst) {
			worst->lost_core_s += finding->lost_core_s;
			continue;
		}
		g_hash_table_insert(by_key, g_steal_pointer(&key), all->pdata[i]);
		g_ptr_array_add(joined, g_steal_pointer(&all->pdata[i]));
	}
	return joined;
}

/* The advice is given once, in the first finding that names a call of a run with a wrapper. */
static void append_wrapper_advice(GPtrArray *findings, const struct profile *profile)
{
	g_autofree char *advice = NULL;

	for (unsigned i = 0; i < findings->len && !advice; i++) {
		struct finding *finding = findings_at(findings, i);

		if (finding->call)
			advice = findings_wrapper_advice(profile->runs->pdata[finding->run_index]);
		if (advice) {
			g_autofree char *before = finding->next_step;

			finding->next_step = g_strconcat(before, " ", advice, NULL);
		}
	}
}

/* Returns the core time of the job's runs, without their pauses. */
static double runs_core_s(const struct profile *profile, const struct budget *budget)
{
	double core_s = 0;

	for (unsigned i = 0; i < budget->run_count; i++)
		core_s += budget->runs[i].cpus *
				  time_sums_of_run(profile->runs->pdata[i]).duration_s +
			  budget->runs[i].empty_nodes_core_s;
	return core_s;
}

static double share_of(double part, double whole)
{
	return whole > 0 ? MIN(part / whole, 1) : 0;
}

GPtrArray *findings_of(const struct profile *profile, const struct budget *budget)
{
	g_autoptr(GPtrArray) of_runs = analyze_runs(profile, budget);
	GPtrArray *findings = join_runs(of_runs, profile);
	double job_core_s = runs_core_s(profile, budget);

	apply_rules((struct analysis){profile, budget, .run_index = FINDING_OF_NO_RUN,
				      .findings = findings});
	for (unsigned i = 0; i < findings->len; i++)
		if (findings_at(findings, i)->run_index == FINDING_OF_NO_RUN)
			job_core_s += findings_at(findings, i)->lost_core_s;
	for (unsigned i = findings->len; i-- > 0;) {
		struct finding *finding = findings_at(findings, i);

		finding->share = share_of(finding->lost_core_s, job_core_s);
		finding->budget_share =
			share_of(finding->lost_core_s, MAX(budget->divided_core_s, job_core_s));
		if (finding->share < MIN_JOB_SHARE && !finding->row->is_always_reported)
			g_ptr_array_remove_index(findings, i);
	}
	g_ptr_array_sort(findings, by_importance);
	g_ptr_array_set_size(findings, MIN((int)findings->len, MAX_FINDINGS));
	append_wrapper_advice(findings, profile);
	return findings;
}

/* A core's further hardware threads add little, so they are left out of the whole. */
bool findings_job_is_good(const struct profile *profile, const struct budget *budget,
			  const GPtrArray *findings)
{
	return findings->len == 0 && profile_state(profile) == PROFILE_COMPLETE &&
	       (!profile->ending.state || strcmp(profile->ending.state, "COMPLETED") == 0) &&
	       (budget->is_allocated || !profile->cluster) &&
	       budget->shares[SHARE_COMPUTING] >=
		       EFFICIENCY_ACCEPTABLE * (1 - budget->excused[EXCUSE_HARDWARE_THREADS]);
}
