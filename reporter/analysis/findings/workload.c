/* Where the workers' MPI time went: how much of each site's is waiting for a late rank, and how
 * much is left for the calls themselves. */
#include <math.h>

#include "reporter/analysis/findings/analysis.h"

/* Ranks do not leave a collective together, so shorter waits are part of what it costs. */
#define LEAST_WAIT_S 100e-6

/* What a poor network needs. Time beyond a multiple of that cannot be transfer. */
#define SLOW_LATENCY_S 100e-6
#define SLOW_BYTES_PER_S 100e6
#define BEYOND_DOUBT 3

/* No call tells what its requests are, so the run's commonest kind of request stands for all. */
static enum call_class class_of_requests(const struct run *run)
{
	double counts[CALL_CLASS_COUNT] = {0};
	enum call_class commonest = CALL_POINT_TO_POINT;

	for (unsigned i = 0; i < run->sites->len; i++) {
		const struct call_site *site = run_site(run, i);
		enum call_class class = function_class(site->name);

		if (function_is_nonblocking(site->name))
			counts[class] += (double)site->stats.count;
		if (counts[class] > counts[commonest])
			commonest = class;
	}
	return commonest;
}

static void list_workers(struct analysis *analysis)
{
	const struct run *run = analysis->run;

	analysis->servers = findings_servers(run);
	analysis->workers = g_array_new(false, false, sizeof(struct rank));
	for (unsigned i = 0; i < run->ranks->len; i++)
		if (!ranges_hold(analysis->servers, run_rank(run, i)->rank))
			g_array_append_vals(analysis->workers, run_rank(run, i), 1);
}

static double servers_s(const struct analysis *analysis, const struct call_site *site)
{
	double sum_s = 0;

	if (!site->per_rank) /* then only a site that is theirs alone can be told */
		return site->spread.ranks <= ranges_count(analysis->servers) &&
				       ranges_hold(analysis->servers,
						   site->spread.seconds.max_rank) &&
				       ranges_hold(analysis->servers, site->spread.seconds.min_rank)
			       ? site->stats.seconds
			       : 0;
	for (unsigned i = 0; analysis->servers->len && i < site->per_rank->len; i++)
		if (ranges_hold(analysis->servers, site_per_rank(site, i)->rank))
			sum_s += site_per_rank(site, i)->stats.seconds;
	return sum_s;
}

static void list_costs(struct analysis *analysis)
{
	const struct run *run = analysis->run;
	enum call_class requests = class_of_requests(run);

	analysis->costs = g_array_new(false, false, sizeof(struct cost));
	for (unsigned i = 0; i < run->sites->len; i++) {
		const struct call_site *site = run_site(run, i);
		double left_out_s = servers_s(analysis, site);
		double wait_s = call_stats_wait_s(&site->stats);
		struct cost cost = {site, function_class(site->name),
				    (site_own_s(site) - left_out_s) / analysis->workers->len,
				    .is_split = !isnan(wait_s)};

		if (cost.class == CALL_COMPLETION)
			cost.class = requests;
		if (wait_s >= LEAST_WAIT_S * (double)site->stats.count)
			cost.waiting_s = MAX(
				cost.seconds - (site->stats.seconds - wait_s) / run->ranks->len, 0);
		if (cost.seconds > 0 && cost.class != CALL_LIFECYCLE)
			g_array_append_val(analysis->costs, cost);
		if (cost.seconds > 0 && cost.class == CALL_FILE)
			analysis->slowest_io_s +=
				left_out_s > 0 || site->other_threads_s > 0
					? cost.seconds
					: MAX(cost.seconds, site->spread.seconds.max);
	}
}

/* How much longer the mean worker is there than the one that is there least. */
static double unevenness_s(const struct analysis *analysis, const struct cost *cost)
{
	const struct spread *spread = &cost->site->spread;

	if (cost->is_split || cost->class == CALL_FILE)
		return 0;
	return spread->ranks < analysis->workers->len ? cost->seconds
						      : MAX(cost->seconds - spread->seconds.min, 0);
}

/* The waiting that uneven work must cause, and that no collective has shown, lies at the sites
 * whose times differ between ranks. */
static void share_out(struct analysis *analysis, double waiting_s)
{
	double uneven_s = 0;

	for (unsigned i = 0; i < analysis->costs->len; i++)
		uneven_s += unevenness_s(analysis, analysis_cost(analysis, i));
	for (unsigned i = 0; i < analysis->costs->len && uneven_s > 0 && waiting_s > 0; i++) {
		struct cost *cost = analysis_cost(analysis, i);

		cost->waiting_s += unevenness_s(analysis, cost) * MIN(waiting_s / uneven_s, 1);
	}
}

/* Takes the time of a class for waiting if its calls move far too little to need it, and if it is
 * no more than ROOM_S. Returns how much that is. */
static double infer_waiting(struct analysis *analysis, enum call_class class, double room_s)
{
	double needed_s = 0;
	double taken_s = 0;

	for (unsigned i = 0; i < analysis->run->sites->len; i++) {
		const struct call_site *site = run_site(analysis->run, i);
		/* The root of a collective may have to handle the bytes of all. */
		double ranks = class == CALL_COLLECTIVE ? 1 : analysis->workers->len;

		if (function_class(site->name) == class && isnan(call_stats_wait_s(&site->stats)))
			needed_s += (double)site->stats.count / analysis->workers->len *
					    SLOW_LATENCY_S +
				    (double)site->stats.bytes / ranks / SLOW_BYTES_PER_S;
	}
	for (unsigned i = 0; i < analysis->costs->len; i++)
		if (analysis_cost(analysis, i)->class == class &&
		    !analysis_cost(analysis, i)->is_split)
			taken_s += cost_transfer_s(analysis_cost(analysis, i));
	if (taken_s < BEYOND_DOUBT * needed_s || taken_s > room_s)
		return 0;
	for (unsigned i = 0; i < analysis->costs->len; i++)
		if (analysis_cost(analysis, i)->class == class &&
		    !analysis_cost(analysis, i)->is_split)
			analysis_cost(analysis, i)->waiting_s = analysis_cost(analysis, i)->seconds;
	return taken_s;
}

/* Collectives have shown SHOWN_S of waiting, and no cause is known for EXCESS_S of that. */
static void measure_moving(struct analysis *analysis, double shown_s, double excess_s)
{
	/* A rank can wait only for as long as others work, give or take their calls. */
	double room_s = 1.25 * analysis->mean_work_s * (analysis->workers->len - 1);
	double measured_s = CLAMP(excess_s, 0, room_s);
	double inferred_s = 0;

	for (unsigned i = 0; i < analysis->costs->len && excess_s > room_s; i++)
		analysis_cost(analysis, i)->waiting_s *= 1 - (excess_s - room_s) / shown_s;
	for (enum call_class class = CALL_POINT_TO_POINT; class < CALL_FILE; ++class)
		inferred_s += infer_waiting(analysis, class, room_s - measured_s - inferred_s);
	analysis->moving_imbalance_s =
		MIN(measured_s + inferred_s, analysis->span_s - rank_work_s(analysis->busiest));
	analysis->moving_is_measured = measured_s >= inferred_s;
}

bool workload_measure(struct analysis *analysis)
{
	double shown_s = 0;
	double caused_s;

	list_workers(analysis);
	if (analysis->workers->len < 2)
		return false;
	analysis->busiest = analysis_worker(analysis, 0);
	for (unsigned i = 0; i < analysis->workers->len; i++) {
		const struct rank *rank = analysis_worker(analysis, i);

		analysis->mean_work_s += rank_work_s(rank) / analysis->workers->len;
		if (rank_work_s(rank) > rank_work_s(analysis->busiest))
			analysis->busiest = rank;
	}
	analysis->fixed_imbalance_s = rank_work_s(analysis->busiest) - analysis->mean_work_s;
	list_costs(analysis);
	for (unsigned i = 0; i < analysis->costs->len; i++)
		shown_s += analysis_cost(analysis, i)->waiting_s;
	/* A rank that is long busy with a file keeps the others waiting too. */
	caused_s = analysis->fixed_imbalance_s + analysis->slowest_io_s -
		   workload_transfer_s(analysis, CALL_FILE);
	share_out(analysis, caused_s - shown_s);
	measure_moving(analysis, shown_s, shown_s - caused_s);
	return true;
}

double workload_transfer_s(const struct analysis *analysis, enum call_class class)
{
	double sum_s = 0;

	for (unsigned i = 0; i < analysis->costs->len; i++)
		if (analysis_cost(analysis, i)->class == class)
			sum_s += cost_transfer_s(analysis_cost(analysis, i));
	return sum_s;
}

const struct cost *workload_costliest(const struct analysis *analysis, enum call_class class)
{
	const struct cost *costliest = NULL;

	for (unsigned i = 0; i < analysis->costs->len; i++) {
		const struct cost *cost = analysis_cost(analysis, i);

		if (cost->class == class &&
		    (!costliest || cost_transfer_s(cost) > cost_transfer_s(costliest)))
			costliest = cost;
	}
	return costliest;
}
