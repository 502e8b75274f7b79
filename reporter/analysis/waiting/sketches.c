/* Splits the time of synchronizing collectives, such as MPI_Barrier and MPI_Allreduce, by their
 * sketches. This needs no common clock, and works for any number of ranks. An instance is one
 * collective operation, which every member of a communicator calls.
 *
 * The last rank to enter an instance waits for nobody, so the shortest call among the members is
 * the instance's transfer time. Only the transfer is estimated from the sketch. The waiting is what
 * remains of the exact total, so a rare, long wait counts whether or not the sketch has it. */
#include <math.h>

#include "reporter/analysis/waiting/steps.h"

/* An instance is "whole" if all its members were seen. An estimate needs this many whole instances,
 * unless they are all of the site's calls, and they must stand for this share of its weight. */
#define MIN_INSTANCES 5
#define MIN_COVERAGE 0.6

/* The members of an instance may call it from different call sites. Returns a table from each
 * instance's id to a struct collective_instance that covers all of those sites. */
static GHashTable *join_instances(const struct run *run)
{
	GHashTable *by_id = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);

	for (unsigned s = 0; s < run->sites->len; s++) {
		const struct sketch *sketch = &run_site(run, s)->sketch;

		for (unsigned i = 0; sketch->instances && i < sketch->instances->len; i++) {
			const struct collective_instance *instance = sketch_instance(sketch, i);
			struct collective_instance *joined =
				g_hash_table_lookup(by_id, &instance->id);

			if (!joined) {
				joined = g_new(struct collective_instance, 1);
				*joined = *instance;
				g_hash_table_insert(by_id, &joined->id, joined);
				continue;
			}
			joined->ranks += instance->ranks;
			joined->min_s = MIN(joined->min_s, instance->min_s);
		}
	}
	return by_id;
}

/* Returns the exact sum of the weights of all calls at SITE, whether or not the sketch has them. */
static double weight_of(const struct call_site *site)
{
	return (double)site->stats.count * RANK_INSTANCE_MIN_WEIGHT +
	       (function_traits(site->name)->even_bytes ? (double)site->stats.bytes : 0);
}

/* Returns the transfer time of all calls at SITE, or NAN if too few instances are whole.
 *
 * This is a Horvitz-Thompson estimate: each instance counts with the inverse of the probability
 * that the sketch keeps it. The site's weight is estimated in the same way, and as that is known
 * exactly, the result is corrected by their ratio. */
static double estimate_transfer_s(const struct call_site *site, GHashTable *by_id)
{
	const struct sketch *sketch = &site->sketch;
	bool has_same_ranks = site->spread.ranks > 0;
	double transfer_s = 0;
	double weight = 0;
	double calls = 0;
	unsigned used = 0;

	array_for_each(const struct collective_instance, instance, sketch->instances) {
		const struct collective_instance *joined =
			g_hash_table_lookup(by_id, &instance->id);
		double probability =
			MIN(ldexp((double)sketch->threshold * (double)instance->weight, -63), 1);

		if (joined->ranks != instance->members)
			continue;
		transfer_s += instance->ranks * joined->min_s / probability;
		weight += instance->ranks * (double)instance->weight / probability;
		calls += instance->ranks;
		has_same_ranks &= instance->ranks == site->spread.ranks;
		used++;
	}
	if (!used || weight < MIN_COVERAGE * weight_of(site) ||
	    (used < MIN_INSTANCES && calls < (double)site->stats.count))
		return NAN;
	transfer_s *= weight_of(site) / weight;
	/* No rank can have spent less than the transfer, however untypical the sketch is. */
	return has_same_ranks ? MIN(transfer_s, site->spread.ranks * site->spread.seconds.min)
			      : transfer_s;
}

void sketches_estimate(struct run *run)
{
	g_autoptr(GHashTable) by_id = join_instances(run);

	pointers_for_each(struct call_site, site, run->sites) {
		double transfer_s = site->sketch.instances ? estimate_transfer_s(site, by_id) : NAN;

		if (!isnan(transfer_s) && isnan(call_stats_wait_s(&site->stats))) {
			site->stats.split_s = site->stats.seconds;
			site->stats.wait_s = MAX(site->stats.seconds - transfer_s, 0);
		}
		sketch_clear(&site->sketch);
	}
}
