/* Scales the waiting of the sampled calls up to their call sites.
 *
 * A site's time is known exactly for each class of its calls by their length. So only the share of
 * waiting within each class is taken from the sample, which is stratified sampling. It then does no
 * harm that long calls are more likely to be sampled, and a few long calls among many short ones
 * are neither missed nor multiplied. */
#include <math.h>

#include "reporter/analysis/waiting/steps.h"

/* A call's waiting is known if its bounds lie within this share of its length. */
#define MAX_DOUBT_SHARE 0.1
/* A class can be judged by this many calls with known waiting, or by calls that have this share of
 * its time. */
#define MIN_CALLS 5
#define MIN_SEEN_SHARE 0.3
/* If the lower bounds of its calls' waiting come to this share of their time, the upper ones do not
 * matter. */
#define SURE_SHARE 0.85
/* A class with less than this share of the ranks' time may be judged by any sample of it, or of the
 * nearest class. */
#define MINOR_SHARE 0.02
/* Noise lengthens a few calls, which the sample may lack. The classes that are left are taken to be
 * half waiting if they have at most this share of the ranks' time, and this share of their site's.
 * That is wrong by at most half of the first. */
#define MAX_HALVED_SHARE 0.08
#define MAX_HALVED_SITE_SHARE 0.7
/* A sketch takes the time that a message is under way for waiting. That matters if short calls have
 * half of a site's time, or this share of the ranks'. */
#define MAX_SKETCHED_SHORT_SHARE 0.04
/* A sketch misses or multiplies rare transfers, which take this many times as long as the site's
 * average one. */
#define RARE_TRANSFER_FACTOR 8
/* In the share of a class, no call weighs more than one of this length. */
#define MAX_CALL_WEIGHT_S 0.5

struct tally {
	unsigned count;
	double seconds, wait_s, brief_s, off_node_s, rare_transfer_s;
	double weight, weighted_share;
};

struct class_estimate {
	struct tally known, all; /* the sampled calls whose waiting is known, and all of them */
	/* One of those two, or NULL if the class cannot be judged by its own calls. */
	const struct tally *used;
	double wait_s; /* of all calls of the class; NAN if it is unknown */
};

struct site_estimate {
	struct class_estimate classes[LENGTH_CLASSES];
	/* From the sum of the classes to the site's waiting. It is 0 if that stays unknown. */
	double scale;
};

static unsigned class_of(const struct sampled_call *call)
{
	return call->flags & CALL_IS_POLLS ? 0 : length_class_of(call_length_s(call));
}

static bool is_known(const struct sampled_call *call)
{
	return call->max_wait_s - call->min_wait_s <= MAX_DOUBT_SHARE * call_length_s(call);
}

static bool is_brief(const struct sampled_call *call)
{
	return call->min_wait_s < RANK_LONG_CALL_NS / 1e9;
}

/* Returns the time that CALL has surely spent in transfer if that is rare by its site's sketch, and
 * else 0. */
static double rare_transfer_s(const struct sampled_call *call)
{
	const struct call_stats *stats = &call->site->stats;
	double average_s = (stats->seconds - call_stats_wait_s(stats)) / (double)stats->count;
	double transfer_s = call_length_s(call) - call->max_wait_s;

	return transfer_s > RARE_TRANSFER_FACTOR * average_s ? transfer_s : 0;
}

static void count_call(struct tally *tally, const struct sampled_call *call)
{
	double weight = MIN(call_length_s(call), MAX_CALL_WEIGHT_S);

	tally->count++;
	tally->seconds += call_length_s(call);
	tally->wait_s += call->min_wait_s;
	tally->brief_s += is_brief(call) ? call->min_wait_s : 0;
	tally->off_node_s += call->is_off_node ? call_length_s(call) - call->min_wait_s : 0;
	tally->rare_transfer_s += rare_transfer_s(call);
	tally->weight += weight;
	tally->weighted_share += weight * call->min_wait_s / call_length_s(call);
}

/* The sampled calls count as they are, and the others are taken to be like them. */
static double scaled_wait_s(const struct tally *tally, double class_s)
{
	if (tally->seconds >= class_s)
		return class_s * tally->wait_s / tally->seconds;
	return tally->wait_s + (class_s - tally->seconds) * tally->weighted_share / tally->weight;
}

static bool is_enough(const struct tally *tally, double class_s, double elapsed_s)
{
	return tally->count >= MIN_CALLS ||
	       (tally->count &&
		(tally->seconds >= MIN_SEEN_SHARE * class_s || class_s < MINOR_SHARE * elapsed_s));
}

static void judge_class(struct class_estimate *class, double class_s, double elapsed_s)
{
	if (is_enough(&class->all, class_s, elapsed_s) &&
	    class->all.wait_s >= SURE_SHARE * class->all.seconds &&
	    class->known.seconds < class->all.seconds / 2)
		class->used = &class->all;
	else if (is_enough(&class->known, class_s, elapsed_s))
		class->used = &class->known;
	class->wait_s = class->used ? scaled_wait_s(class->used, class_s) : NAN;
}

/* Returns the share of waiting in the judged class that is nearest to CLASS, or NAN if there is
 * none. */
static double nearest_share(const struct site_estimate *estimate, int class)
{
	for (int step = 1; step < 2 * LENGTH_CLASSES; step++) {
		int other = step % 2 ? class - (step + 1) / 2 : class + step / 2;
		const struct tally *tally =
			other >= 0 && other < LENGTH_CLASSES ? estimate->classes[other].used : NULL;

		if (tally)
			return tally->wait_s / tally->seconds;
	}
	return NAN;
}

/* Adds the brief waiting and the transfer to other nodes of the classes to SITE. */
static void add_details(struct call_site *site, const struct site_estimate *estimate)
{
	struct site_waiting *waiting = site_waiting_of(site);
	double transfer_s = 0, off_node_s = 0;

	for (unsigned i = 0; i < LENGTH_CLASSES; i++) {
		const struct class_estimate *class = &estimate->classes[i];

		if (!class->used)
			continue;
		if (class->used->wait_s > 0)
			waiting->brief_s += estimate->scale * class->wait_s * class->used->brief_s /
					    class->used->wait_s;
		if (class->used->seconds > class->used->wait_s) {
			transfer_s += site->length_class_s[i] - class->wait_s;
			off_node_s += (site->length_class_s[i] - class->wait_s) *
				      class->used->off_node_s /
				      (class->used->seconds - class->used->wait_s);
		}
	}
	if (transfer_s > 0)
		waiting->off_node_transfer_s = MAX(site->stats.split_s - site->stats.wait_s, 0) *
					       CLAMP(off_node_s / transfer_s, 0, 1);
}

static bool suits_sketch(const struct call_site *site, double elapsed_s)
{
	return site->length_class_s[0] <=
	       MIN(site->stats.seconds / 2, MAX_SKETCHED_SHORT_SHARE * elapsed_s);
}

static bool has_rare_transfers(const struct call_site *site, const struct site_estimate *estimate,
			       double elapsed_s)
{
	double rare_s = 0;

	for (unsigned i = 0; i < LENGTH_CLASSES; i++) {
		const struct tally *tally = estimate->classes[i].used;

		if (tally)
			rare_s += site->length_class_s[i] * tally->rare_transfer_s / tally->seconds;
	}
	return rare_s >= MINOR_SHARE * elapsed_s;
}

/* Returns the share of waiting in the UNJUDGED_S of SITE that the sample says nothing of, or NAN.
 */
static double unjudged_share(const struct call_site *site, const struct site_estimate *estimate,
			     double unjudged_s, double elapsed_s)
{
	if (unjudged_s <=
	    MIN(MAX_HALVED_SHARE * elapsed_s, MAX_HALVED_SITE_SHARE * site->stats.seconds))
		return 0.5;
	return estimate->classes[0].used && !suits_sketch(site, elapsed_s)
		       ? call_stats_wait_s(&site->stats) / site->stats.seconds
		       : NAN;
}

/* Returns false if the sample is too thin. */
static bool judge_site(struct call_site *site, struct site_estimate *estimate, double elapsed_s)
{
	struct call_stats judged = {.seconds = site->stats.seconds};
	double unjudged_s = 0;
	double share;

	for (int i = 0; i < LENGTH_CLASSES; i++)
		judge_class(&estimate->classes[i], site->length_class_s[i], elapsed_s);
	for (int i = 0; i < LENGTH_CLASSES; i++) {
		struct class_estimate *class = &estimate->classes[i];

		if (!class->used && site->length_class_s[i] < MINOR_SHARE * elapsed_s)
			class->wait_s = site->length_class_s[i] * nearest_share(estimate, i);
		*(isnan(class->wait_s) ? &unjudged_s : &judged.split_s) += site->length_class_s[i];
		judged.wait_s += isnan(class->wait_s) ? 0 : class->wait_s;
	}
	share = unjudged_share(site, estimate, unjudged_s, elapsed_s);
	if (!isnan(share)) {
		judged.split_s += unjudged_s;
		judged.wait_s += share * unjudged_s;
	}
	if (isnan(call_stats_wait_s(&judged)))
		return false;
	if (isnan(call_stats_wait_s(&site->stats)) || !suits_sketch(site, elapsed_s) ||
	    has_rare_transfers(site, estimate, elapsed_s)) {
		site->stats.split_s = judged.split_s;
		site->stats.wait_s = judged.wait_s;
	}
	estimate->scale = judged.wait_s > 0 ? site->stats.wait_s / judged.wait_s : 0;
	add_details(site, estimate);
	return true;
}

static struct class_estimate *class_estimate_of(GHashTable *estimates,
						const struct sampled_call *call)
{
	struct site_estimate *estimate = call->traits->can_wait && call_length_s(call) > 0
						 ? g_hash_table_lookup(estimates, call->site)
						 : NULL;

	return estimate ? &estimate->classes[class_of(call)] : NULL;
}

static void set_weight(GHashTable *estimates, struct sampled_call *call)
{
	const struct class_estimate *class = class_estimate_of(estimates, call);

	if (class && class->used && !is_brief(call) &&
	    (class->used == &class->all || is_known(call)))
		call->weight =
			((const struct site_estimate *)g_hash_table_lookup(estimates, call->site))
				->scale *
			class->wait_s / class->used->wait_s;
}

void scaling_apply(struct call_sample *sample, GHashTable *done)
{
	g_autoptr(GHashTable) estimates = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	double elapsed_s = 0;

	array_for_each(const struct rank, rank, sample->run->ranks)
		elapsed_s += rank->elapsed_s;
	pointers_for_each(struct call_site, site, sample->run->sites)
		if (site->ids && function_traits(site->name)->can_wait &&
		    !g_hash_table_contains(done, site))
			g_hash_table_insert(estimates, site, g_new0(struct site_estimate, 1));
	sample_for_each_series(series, sample) {
		series_for_each_call(call, series) {
			struct class_estimate *class = class_estimate_of(estimates, call);

			if (class)
				count_call(&class->all, call);
			if (class && is_known(call))
				count_call(&class->known, call);
		}
	}
	pointers_for_each(struct call_site, site, sample->run->sites)
		if (g_hash_table_contains(estimates, site) &&
		    judge_site(site, g_hash_table_lookup(estimates, site), elapsed_s))
			g_hash_table_add(done, site);
	sample_for_each_series(series, sample) {
		series_for_each_call(call, series)
			set_weight(estimates, call);
	}
}
