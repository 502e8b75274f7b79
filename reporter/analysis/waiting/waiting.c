#include "reporter/analysis/waiting/waiting.h"

#include "reporter/analysis/waiting/steps.h"

/* The call site before some work is kept only if one rank has spent this share of its time on that
 * work. */
#define MIN_NAMED_WORK_SHARE 0.01

static GHashTable *index_sites(const struct run *run)
{
	GHashTable *by_id = g_hash_table_new(NULL, NULL);

	pointers_for_each(struct call_site, site, run->sites)
		for (unsigned i = 0; site->ids && i < site->ids->len; i++)
			g_hash_table_insert(by_id,
					    GUINT_TO_POINTER(g_array_index(site->ids, uint32_t, i)),
					    site);
	return by_id;
}

static void judge(struct call_sample *sample, GHashTable *done)
{
	releases_find(sample);
	scaling_apply(sample, done);
	variation_find(sample);
	causes_trace(sample);
}

static void name_previous(const struct run *run, struct call_site *site, GHashTable *site_by_id)
{
	const struct call_site *previous =
		g_hash_table_lookup(site_by_id, GUINT_TO_POINTER(site->previous_id));

	if (previous &&
	    site->spread.work_before.max >= MIN_NAMED_WORK_SHARE * run_rank(run, 0)->elapsed_s)
		site->previous = (struct site_name){previous->name, previous->location};
}

void waiting_estimate(struct run *run, struct call_sample *trace)
{
	g_autoptr(GHashTable) site_by_id = index_sites(run);
	g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);

	if (trace)
		judge(trace, done);
	sketches_estimate(run);
	if (run->call_logs) {
		g_autoptr(call_sample_t) sample = logs_sample(run, site_by_id);

		numbering_correct_waits(sample);
		alignment_apply(sample);
		numbering_correct_receives(sample);
		judge(sample, done);
	}
	g_clear_pointer(&run->call_logs, g_array_unref);
	pointers_for_each(struct call_site, site, run->sites) {
		name_previous(run, site, site_by_id);
		site->previous_id = 0;
		g_clear_pointer(&site->ids, g_array_unref);
		/* A rank that is alone waits for nobody. */
		if (run->size == 1 && function_traits(site->name)->can_wait)
			site->stats.split_s = site->stats.seconds;
	}
}
