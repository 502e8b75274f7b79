#include "reporter/analysis/findings/findings.h"

#include "reporter/analysis/efficiency.h"
#include "reporter/analysis/findings/analysis.h"
#include "reporter/util/amounts.h"

/* The head of kinds.h explains the members. */
static const struct finding_kind {
	void (*rule)(struct analysis *analysis);
	const char *name;
	const char *if_mended;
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
	g_free(finding->promise);
	g_clear_pointer(&finding->ranges, g_array_unref);
	g_free(finding);
}

bool loss_is_notable(const struct analysis *analysis, double lost_s)
{
	return lost_s > 0 && lost_s >= analysis->notable_s;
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

double time_saved_without(const struct analysis *analysis, size_t offset, double *imbalance_s)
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
	*imbalance_s = MAX(max_work_s - max_rest_s - mean_s, 0);
	return mean_s + *imbalance_s;
}

double claim_imbalance(struct analysis *analysis, double wanted_s)
{
	struct unclaimed *left = &analysis->unclaimed;

	return take_in_turn(
		(double *[]){&left->static_s, &left->alternation_s, &left->dynamic_s, NULL},
		wanted_s);
}

void claim_starvation(struct analysis *analysis, double imbalance_s)
{
	take(&analysis->unclaimed.static_s, imbalance_s);
	analysis->unclaimed.dynamic_s = analysis->unclaimed.alternation_s = 0;
	analysis->inputs &= ~INPUT_TRANSFER;
}

static void set_promise(struct analysis *analysis, struct finding *finding, double saved_s)
{
	finding->seconds_now = finding->seconds_without = NAN;
	g_clear_pointer(&finding->promise, g_free);
	if (!analysis->kind->if_mended || !(saved_s > 0))
		return;
	finding->seconds_now =
		analysis->run ? analysis->duration_s : analysis->profile->allocation.elapsed_s;
	finding->seconds_without = MAX(finding->seconds_now - saved_s, 0);
	finding->promise = g_strdup_printf("%s, the %s would take about %s instead of %s.",
					   analysis->kind->if_mended, analysis->run ? "run" : "job",
					   seconds(analysis->out, finding->seconds_without),
					   seconds(analysis->out, finding->seconds_now));
}

/* Returns the CPUs of the run, or of the job, with those of any nodes that have no rank. */
static double all_cpus(const struct analysis *analysis)
{
	const struct run_budget *run = analysis->run_budget;

	return run ? run->cpus + run->empty_nodes_core_s / run->time.length_s
		   : analysis->profile->allocation.cpus;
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
		.weight_core_s = lost_core_s,
		.run_index = analysis->run_index,
		.call = site ? site->name : NULL,
		.location = site ? site->location : (struct location){0},
		.ranges = ranges ? g_array_ref(ranges) : NULL,
		.row = analysis->kind,
	};
	finding->evidence[0] = g_ascii_toupper(evidence[0]);
	analysis->inputs &= ~analysis->kind->rules_out;
	set_promise(analysis, finding, lost_core_s / all_cpus(analysis));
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
	set_promise(analysis, findings_at(analysis->findings, analysis->findings->len - 1), lost_s);
}

static void apply_rules_that_need(struct analysis *analysis, unsigned needed)
{
	for (analysis->kind = kinds; analysis->kind < kinds + G_N_ELEMENTS(kinds); analysis->kind++)
		if ((analysis->inputs & analysis->kind->needs) == analysis->kind->needs &&
		    (analysis->kind->needs & needed) == needed)
			analysis->kind->rule(analysis);
}

static struct unclaimed unclaimed_of(const struct workload *workload)
{
	struct unclaimed unclaimed = {.static_s = workload->static_imbalance_s,
				      .alternation_s = workload->alternation_s,
				      .dynamic_s = workload->dynamic_imbalance_s};

	for (enum call_class class = 0; class < CALL_CLASS_COUNT; ++class)
		unclaimed.cost_s[class] = workload_cost_s(workload, class);
	return unclaimed;
}

static double unclaimed_s(const struct analysis *analysis)
{
	const struct unclaimed *left = &analysis->unclaimed;
	double sum_s = left->static_s + left->alternation_s + left->dynamic_s;

	for (enum call_class class = 0; class < CALL_CLASS_COUNT; ++class)
		sum_s += analysis->inputs & INPUT_TRANSFER ? left->cost_s[class] : 0;
	return sum_s;
}

/* A large loss may be made up of several causes, none of them notable. The largest is then reported
 * all the same, and is worth reporting if the whole loss is. */
static void find_largest_cause(struct analysis *analysis)
{
	unsigned count = analysis->findings->len;
	double lost_s = unclaimed_s(analysis);

	if (!(analysis->inputs & INPUT_WORKLOAD) ||
	    lost_s < MAX((1 - EFFICIENCY_ACCEPTABLE) * analysis->duration_s, NOTABLE_S))
		return;
	while (analysis->findings->len == count &&
	       analysis->notable_s > MIN_NOTABLE_SHARE * analysis->duration_s) {
		analysis->notable_s *= 0.9;
		apply_rules_that_need(analysis, INPUT_WORKLOAD);
	}
	if (analysis->findings->len > count)
		findings_at(analysis->findings, count)->weight_core_s =
			lost_s * charged_cpus(analysis);
}

static void apply_rules(struct analysis analysis)
{
	struct text_buffer out = text_buffer_new(false);

	analysis.out = &out;
	analysis.notable_s = MAX(NOTABLE_SHARE * analysis.duration_s, NOTABLE_S);
	analysis.inputs = analysis.run ? INPUT_RUN | INPUT_TRANSFER | INPUT_STARVATION
				       : INPUT_OUTSIDE_RUNS | INPUT_ENDING;
	if (analysis.workload)
		analysis.unclaimed = unclaimed_of(analysis.workload);
	if (analysis.workload &&
	    analysis.workload->mean_work_s < EFFICIENCY_ACCEPTABLE * analysis.duration_s)
		analysis.inputs |= INPUT_WORKLOAD;
	apply_rules_that_need(&analysis, 0);
	find_largest_cause(&analysis);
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
		g_autofree char *key =
			g_strdup_printf("%td %s", finding->row - kinds, run->program);
		struct finding *worst = g_hash_table_lookup(by_key, key);

		if (worst) {
			worst->lost_core_s += finding->lost_core_s;
			worst->weight_core_s += finding->weight_core_s;
			continue;
		}
		g_hash_table_insert(by_key, g_steal_pointer(&key), all->pdata[i]);
		g_ptr_array_add(joined, g_steal_pointer(&all->pdata[i]));
	}
	return joined;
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
		if (share_of(finding->weight_core_s, job_core_s) < MIN_JOB_SHARE &&
		    !finding->row->is_always_reported)
			g_ptr_array_remove_index(findings, i);
	}
	g_ptr_array_sort(findings, by_importance);
	g_ptr_array_set_size(findings, MIN((int)findings->len, MAX_FINDINGS));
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
