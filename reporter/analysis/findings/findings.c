#include "reporter/analysis/findings/findings.h"

#include <string.h>

#include "reporter/analysis/efficiency.h"
#include "reporter/analysis/findings/analysis.h"

enum {
	MAX_RANGES = 4
};

/* Of the whole job: a poor run that is a sliver of it needs no attention. */
#define LEAST_JOB_SHARE 0.05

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
	return lost_s >= NOTABLE_S && lost_s >= NOTABLE_SHARE * analysis->span_s;
}

struct finding *add_finding(struct analysis *analysis, const char *kind, double lost_s,
			    const char *evidence, const char *next_step)
{
	struct finding *finding = g_new0(struct finding, 1);

	finding->kind = kind;
	finding->evidence = g_strdup(evidence);
	finding->evidence[0] = g_ascii_toupper(evidence[0]);
	finding->next_step = g_strdup(next_step);
	finding->lost_core_s = MIN(lost_s, analysis->span_s) * analysis->run->cpus;
	if (analysis->workers)
		finding->lost_core_s *= (double)analysis->workers->len / analysis->run->ranks->len;
	g_ptr_array_add(analysis->findings, finding);
	return finding;
}

const char *phrase_of_call(struct analysis *analysis, const char *name,
			   const struct location *location)
{
	return phrase(analysis, "%s at %s", keep(analysis->out, format_printable(name)),
		      keep(analysis->out, format_location(location, COMMAND_WIDTH)));
}

const char *phrase_of_ranks(struct analysis *analysis, const GArray *ranges)
{
	return keep(analysis->out, format_ranks(ranges, MAX_RANGES));
}

const char *phrase_of_share(struct analysis *analysis, double share)
{
	return phrase(analysis, "%.0f%%", 100 * CLAMP(share, 0, 1));
}

/* What the ranks that are missing did could turn any comparison round. */
static bool is_comparable(const struct run *run)
{
	return run->ranks->len >= 0.75 * run->size && !run_has_unequal_intervals(run) &&
	       !run->caveats;
}

static void examine(struct analysis *analysis)
{
	find_binding(analysis);
	/* A rank that hangs outside MPI would pass for the busiest. */
	if (find_stuck(analysis) || !is_comparable(analysis->run) || !workload_measure(analysis) ||
	    analysis->mean_work_s >= EFFICIENCY_ACCEPTABLE * analysis->span_s)
		return;
	find_imbalance(analysis);
	find_costly_calls(analysis);
	find_placement(analysis);
}

static char *twin_key(const struct run *run)
{
	const char *step = run_rank(run, 0)->step;

	return g_strdup_printf("%u %u %s %s", run->size, run->launched, step ? step : "",
			       run->command);
}

/* Maps each twin_key() to how many runs have it. */
static GHashTable *count_twins(const struct profile *profile)
{
	GHashTable *counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (unsigned i = 0; i < profile->runs->len; i++) {
		char *key = twin_key(profile->runs->pdata[i]);

		g_hash_table_replace(
			counts, key,
			GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)) + 1));
	}
	return counts;
}

static void examine_run(GPtrArray *findings, const struct run *run, GHashTable *twins)
{
	struct text_buffer out = text_buffer_new(false);
	struct analysis analysis = {run, findings, &out, .span_s = time_sums_of_run(run).span_s};
	g_autofree char *key = twin_key(run);

	if (run->size == 1)
		find_singletons(&analysis, GPOINTER_TO_UINT(g_hash_table_lookup(twins, key)));
	examine(&analysis);
	g_clear_pointer(&analysis.workers, g_array_unref);
	g_clear_pointer(&analysis.servers, g_array_unref);
	g_clear_pointer(&analysis.costs, g_array_unref);
	g_free(text_buffer_finish(&out));
}

static int by_falling_loss(const void *a, const void *b)
{
	double first_s = (*(struct finding *const *)a)->lost_core_s;
	double second_s = (*(struct finding *const *)b)->lost_core_s;

	return (first_s < second_s) - (first_s > second_s);
}

/* A program that has the same fault in many runs gets one finding: its worst, with their sum. */
static GPtrArray *join_runs(GPtrArray *all, const struct profile *profile)
{
	g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	GPtrArray *joined = g_ptr_array_new_with_free_func(finding_free);

	g_ptr_array_sort(all, by_falling_loss);
	for (unsigned i = 0; i < all->len; i++) {
		const struct run *run = profile->runs->pdata[findings_at(all, i)->run_index];
		g_autofree char *key =
			g_strconcat(findings_at(all, i)->kind, " ", run->program, NULL);
		struct finding *worst = g_hash_table_lookup(by_key, key);

		if (worst) {
			worst->lost_core_s += findings_at(all, i)->lost_core_s;
			continue;
		}
		g_hash_table_insert(by_key, g_steal_pointer(&key), all->pdata[i]);
		g_ptr_array_add(joined, g_steal_pointer(&all->pdata[i]));
	}
	g_ptr_array_sort(joined, by_falling_loss);
	return joined;
}

static void advise_on_wrapper(GPtrArray *findings, const struct profile *profile)
{
	for (unsigned i = 0; i < findings->len; i++) {
		struct finding *finding = findings_at(findings, i);
		g_autofree char *advice =
			finding->call
				? findings_wrapper_advice(profile->runs->pdata[finding->run_index])
				: NULL;
		g_autofree char *before = advice ? finding->next_step : NULL;

		if (advice) {
			finding->next_step = g_strconcat(before, " ", advice, NULL);
			return;
		}
	}
}

GPtrArray *findings_of(const struct profile *profile)
{
	g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(finding_free);
	g_autoptr(GHashTable) twins = count_twins(profile);
	GPtrArray *findings;
	double job_core_s = profile_cost_core_s(profile);
	struct finding *in_init = find_stuck_in_init(profile, job_core_s);

	for (unsigned index = 0; index < profile->runs->len; index++) {
		unsigned first = all->len;

		examine_run(all, profile->runs->pdata[index], twins);
		for (unsigned i = first; i < all->len; i++)
			findings_at(all, i)->run_index = index;
	}
	findings = join_runs(all, profile);
	if (in_init) {
		job_core_s += in_init->lost_core_s;
		g_ptr_array_add(findings, in_init);
		g_ptr_array_sort(findings, by_falling_loss);
	}
	for (unsigned i = findings->len; i-- > 0;) {
		struct finding *finding = findings_at(findings, i);

		finding->share = job_core_s > 0 ? MIN(finding->lost_core_s / job_core_s, 1) : 0;
		/* These two keep a job from its result, however soon it ends. */
		if (finding->share < LEAST_JOB_SHARE &&
		    !g_strv_contains((const char *[]){"stuck", "singletons", NULL}, finding->kind))
			g_ptr_array_remove_index(findings, i);
	}
	g_ptr_array_set_size(findings, MIN((int)findings->len, MAX_FINDINGS));
	advise_on_wrapper(findings, profile);
	return findings;
}
