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

void add_finding(struct analysis *analysis, double lost_s, const struct call_site *site,
		 GArray *ranges, const char *evidence, const char *next_step)
{
	const struct run *run = analysis->run;
	struct finding *finding = g_new(struct finding, 1);

	*finding = (struct finding){
		.kind = analysis->kind->name,
		.evidence = g_strdup(evidence),
		.next_step = g_strdup(next_step),
		.lost_core_s = run ? MIN(lost_s, analysis->duration_s) * run->cpus : lost_s,
		.run_index = analysis->run_index,
		.call = site ? site->name : NULL,
		.location = site ? site->location : (struct location){0},
		.ranges = ranges ? g_array_ref(ranges) : NULL,
		.is_always_reported = analysis->kind->is_always_reported,
	};
	finding->evidence[0] = g_ascii_toupper(evidence[0]);
	if (run && (analysis->kind->needs & INPUT_WORKLOAD))
		finding->lost_core_s *= (double)analysis->workers->len / run->ranks->len;
	analysis->inputs &= ~analysis->kind->rules_out;
	g_ptr_array_add(analysis->findings, finding);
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

/* Measures the workload if the ranks can be compared, and returns whether it is worth analyzing. */
static bool has_poor_workload(struct analysis *analysis)
{
	const struct run *run = analysis->run;

	return run->ranks->len >= MIN_SEEN_RANKS_SHARE * run->size &&
	       !run_has_unequal_intervals(run) && !run->caveats && workload_measure(analysis) &&
	       analysis->mean_work_s < EFFICIENCY_ACCEPTABLE * analysis->duration_s;
}

static void apply_rules(struct analysis analysis)
{
	struct text_buffer out = text_buffer_new(false);

	analysis.out = &out;
	analysis.inputs = analysis.run ? INPUT_RUN : INPUT_OUTSIDE_RUNS;
	if (analysis.run && has_poor_workload(&analysis))
		analysis.inputs |= INPUT_WORKLOAD | INPUT_STATIC_IMBALANCE;
	for (analysis.kind = kinds; analysis.kind < kinds + G_N_ELEMENTS(kinds); analysis.kind++)
		if ((analysis.inputs & analysis.kind->needs) == analysis.kind->needs)
			analysis.kind->rule(&analysis);
	g_clear_pointer(&analysis.workers, g_array_unref);
	g_clear_pointer(&analysis.servers, g_array_unref);
	g_clear_pointer(&analysis.site_times, g_array_unref);
	g_free(text_buffer_finish(&out));
}

/* Returns a key that is equal for runs which were launched alike. */
static char *launch_key(const struct run *run)
{
	const char *step = run_rank(run, 0)->step;

	return g_strdup_printf("%u %u %s %s", run->size, run->launched, step ? step : "",
			       run->command);
}

static GPtrArray *analyze_runs(const struct profile *profile)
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

		apply_rules((struct analysis){profile, run, time_sums_of_run(run).duration_s,
					      GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)),
					      .run_index = i, .findings = findings});
	}
	return findings;
}

static int by_descending_loss(const void *a, const void *b)
{
	return ORDER((*(struct finding *const *)b)->lost_core_s,
		     (*(struct finding *const *)a)->lost_core_s);
}

/* A program that has the same fault in many runs gets one finding: that of its worst run, with the
 * loss of all of them. */
static GPtrArray *join_runs(GPtrArray *all, const struct profile *profile)
{
	g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	GPtrArray *joined = g_ptr_array_new_with_free_func(finding_free);

	g_ptr_array_sort(all, by_descending_loss);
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

GPtrArray *findings_of(const struct profile *profile)
{
	g_autoptr(GPtrArray) of_runs = analyze_runs(profile);
	GPtrArray *findings = join_runs(of_runs, profile);
	double job_core_s = profile_cost_core_s(profile);

	apply_rules(
		(struct analysis){profile, .run_index = FINDING_OF_NO_RUN, .findings = findings});
	for (unsigned i = 0; i < findings->len; i++)
		if (findings_at(findings, i)->run_index == FINDING_OF_NO_RUN)
			job_core_s += findings_at(findings, i)->lost_core_s;
	g_ptr_array_sort(findings, by_descending_loss);
	for (unsigned i = findings->len; i-- > 0;) {
		struct finding *finding = findings_at(findings, i);

		finding->share = job_core_s > 0 ? MIN(finding->lost_core_s / job_core_s, 1) : 0;
		if (finding->share < MIN_JOB_SHARE && !finding->is_always_reported)
			g_ptr_array_remove_index(findings, i);
	}
	g_ptr_array_set_size(findings, MIN((int)findings->len, MAX_FINDINGS));
	append_wrapper_advice(findings, profile);
	return findings;
}
