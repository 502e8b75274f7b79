/* The last rank to enter an instance waits for nobody, so the shortest call is its transfer time.
 * Only that is estimated from the samples. Waiting is what remains of the exact total, and so a
 * rare, long wait counts whether or not it was sampled. */
#include "reporter/analysis/waiting.h"

#include <math.h>

enum {
	LEAST_INSTANCES = 5 /* unless they are all the calls */
};

/* The share of a site's weight that its whole instances must stand for. */
#define LEAST_COVERAGE 0.6

/* The members of an instance may call it from different sites. Maps names to struct
 * collective_instance. */
static GHashTable *join_instances(const struct run *run)
{
	GHashTable *by_id = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);

	for (unsigned s = 0; s < run->sites->len; s++) {
		const struct sketch *sketch = &run_site(run, s)->sketch;

		for (unsigned i = 0; sketch->instances && i < sketch->instances->len; i++) {
			const struct collective_instance *instance = sketch_instance(sketch, i);
			struct collective_instance *whole =
				g_hash_table_lookup(by_id, &instance->name);

			if (!whole) {
				whole = g_new(struct collective_instance, 1);
				*whole = *instance;
				g_hash_table_insert(by_id, &whole->name, whole);
				continue;
			}
			whole->ranks += instance->ranks;
			whole->least_s = MIN(whole->least_s, instance->least_s);
		}
	}
	return by_id;
}

static double weight_of(const struct call_site *site)
{
	return (double)site->stats.count * RANK_INSTANCE_LEAST_WEIGHT +
	       (function_has_even_bytes(site->name) ? (double)site->stats.bytes : 0);
}

/* NAN if it cannot be told. */
static double estimate_transfer_s(const struct call_site *site, GHashTable *by_id)
{
	const struct sketch *sketch = &site->sketch;
	bool has_same_ranks = site->spread.ranks > 0;
	double transfer_s = 0;
	double weight = 0;
	double calls = 0;
	unsigned used = 0;

	for (unsigned i = 0; i < sketch->instances->len; i++) {
		const struct collective_instance *instance = sketch_instance(sketch, i);
		const struct collective_instance *whole =
			g_hash_table_lookup(by_id, &instance->name);
		double chance =
			MIN(ldexp((double)sketch->threshold * (double)instance->weight, -63), 1);

		if (whole->ranks != instance->members)
			continue;
		transfer_s += instance->ranks * whole->least_s / chance;
		weight += instance->ranks * (double)instance->weight / chance;
		calls += instance->ranks;
		has_same_ranks &= instance->ranks == site->spread.ranks;
		used++;
	}
	if (!used || weight < LEAST_COVERAGE * weight_of(site) ||
	    (used < LEAST_INSTANCES && calls < (double)site->stats.count))
		return NAN;
	transfer_s *= weight_of(site) / weight;
	/* No rank can have spent less than the transfer, however untypical a sample is. */
	return has_same_ranks ? MIN(transfer_s, site->spread.ranks * site->spread.seconds.min)
			      : transfer_s;
}

void waiting_estimate(struct run *run)
{
	g_autoptr(GHashTable) by_id = join_instances(run);

	for (unsigned i = 0; i < run->sites->len; i++) {
		struct call_site *site = run_site(run, i);
		double transfer_s = site->sketch.instances ? estimate_transfer_s(site, by_id) : NAN;

		if (!isnan(transfer_s)) {
			site->stats.split_s = site->stats.seconds;
			site->stats.wait_s = MAX(site->stats.seconds - transfer_s, 0);
		}
		sketch_clear(&site->sketch);
	}
}
