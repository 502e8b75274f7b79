/* Works out where the workers' MPI time went: how much of each call site's time is waiting for a
 * late rank, and how much is left for the transfer itself. analysis.h explains the terms.
 *
 * Waiting is measured only in synchronizing collectives. Elsewhere it is inferred in two steps,
 * which docs/user/findings.md describes under "Halo codes". */
#include <math.h>

#include "reporter/analysis/findings/analysis.h"

static double transfer_s(const struct site_time *time)
{
	return time->seconds - time->waiting_s;
}

/* A call such as MPI_Wait does not tell what its requests are, so the class of the run's commonest
 * nonblocking calls stands for all of them. */
static enum call_class class_of_requests(const struct run *run)
{
	double counts[CALL_CLASS_COUNT] = {0};
	enum call_class commonest = CALL_POINT_TO_POINT;

	pointers_for_each(const struct call_site, site, run->sites) {
		enum call_class class = function_class(site->name);

		if (function_traits(site->name)->nonblocking)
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
	analysis->workers = array_new(struct rank);
	for (unsigned i = 0; i < run->ranks->len; i++)
		if (!ranges_contain(analysis->servers, run_rank(run, i)->rank))
			g_array_append_vals(analysis->workers, run_rank(run, i), 1);
}

/* Returns the time that all SERVERS together spent at SITE. Without per-rank statistics, that is
 * known only for a call site that seems to be theirs alone, and is else taken to be 0. */
static double time_of_servers_s(const GArray *servers, const struct call_site *site)
{
	const struct spread *spread = &site->spread;
	double sum_s = 0;

	if (!site->per_rank && spread->ranks <= ranges_count(servers) &&
	    ranges_contain(servers, spread->seconds.max_rank) &&
	    ranges_contain(servers, spread->seconds.min_rank))
		return site->stats.seconds;
	for (unsigned i = 0; site->per_rank && servers->len && i < site->per_rank->len; i++)
		if (ranges_contain(servers, site_per_rank(site, i)->rank))
			sum_s += site_per_rank(site, i)->stats.seconds;
	return sum_s;
}

/* Fills in site_times, with only the waiting that was measured, and slowest_io_s. */
static void list_site_times(struct analysis *analysis)
{
	const struct run *run = analysis->run;
	enum call_class requests = class_of_requests(run);

	analysis->site_times = array_new(struct site_time);
	pointers_for_each(const struct call_site, site, run->sites) {
		double servers_s = time_of_servers_s(analysis->servers, site);
		double wait_s = call_stats_wait_s(&site->stats);
		struct site_time time = {site, function_class(site->name),
					 (site_main_thread_s(site) - servers_s) /
						 analysis->workers->len,
					 .is_measured = !isnan(wait_s)};

		if (time.class == CALL_COMPLETION)
			time.class = requests;
		if (wait_s >= MIN_WAIT_PER_CALL_S * (double)site->stats.count)
			time.waiting_s = MAX(
				time.seconds - (site->stats.seconds - wait_s) / run->ranks->len, 0);
		if (time.seconds > 0 && time.class != CALL_LIFECYCLE)
			g_array_append_val(analysis->site_times, time);
		/* The site's maximum cannot be used if it may be a server's or another thread's. */
		if (time.seconds > 0 && time.class == CALL_FILE)
			analysis->slowest_io_s +=
				servers_s > 0 || site->other_threads_s > 0
					? time.seconds
					: MAX(time.seconds, site->spread.seconds.max);
	}
}

/* Returns how much longer the mean worker spends at a call site than the worker that spends least
 * there. It returns 0 for file calls, and where waiting was measured. */
static double unevenness_s(const struct analysis *analysis, const struct site_time *time)
{
	const struct spread *spread = &time->site->spread;

	if (time->is_measured || time->class == CALL_FILE)
		return 0;
	return spread->ranks < analysis->workers->len ? time->seconds
						      : MAX(time->seconds - spread->seconds.min, 0);
}

/* Uneven work must have caused WAITING_S more than the collectives have shown. That waiting is put
 * down to the call sites, in proportion to how much their times differ between ranks. */
static void distribute_waiting(struct analysis *analysis, double waiting_s)
{
	double uneven_s = 0;

	for (unsigned i = 0; i < analysis->site_times->len; i++)
		uneven_s += unevenness_s(analysis, analysis_site(analysis, i));
	for (unsigned i = 0; i < analysis->site_times->len && uneven_s > 0 && waiting_s > 0; i++) {
		struct site_time *time = analysis_site(analysis, i);

		time->waiting_s += unevenness_s(analysis, time) * MIN(waiting_s / uneven_s, 1);
	}
}

/* Counts the remaining time of the unmeasured call sites of CLASS as waiting, if even a poor
 * network would have been far quicker, and if that time is at most LIMIT_S. Returns the waiting it
 * adds. */
static double infer_waiting(struct analysis *analysis, enum call_class class, double limit_s)
{
	/* The root of a collective may have to handle the bytes of all ranks. */
	double sharing_ranks = class == CALL_COLLECTIVE ? 1 : analysis->workers->len;
	double needed_s = 0;
	double taken_s = 0;

	pointers_for_each(const struct call_site, site, analysis->run->sites)
		if (function_class(site->name) == class && isnan(call_stats_wait_s(&site->stats)))
			needed_s += (double)site->stats.count / analysis->workers->len *
					    POOR_NETWORK_LATENCY_S +
				    (double)site->stats.bytes / sharing_ranks /
					    POOR_NETWORK_BYTES_PER_S;
	for (unsigned i = 0; i < analysis->site_times->len; i++)
		if (analysis_site(analysis, i)->class == class &&
		    !analysis_site(analysis, i)->is_measured)
			taken_s += transfer_s(analysis_site(analysis, i));
	if (taken_s < POOR_NETWORK_FACTOR * needed_s || taken_s > limit_s)
		return 0;
	for (unsigned i = 0; i < analysis->site_times->len; i++)
		if (analysis_site(analysis, i)->class == class &&
		    !analysis_site(analysis, i)->is_measured)
			analysis_site(analysis, i)->waiting_s = analysis_site(analysis, i)->seconds;
	return taken_s;
}

/* The collectives have shown SHOWN_S of waiting, of which EXCESS_S has no known cause. The dynamic
 * imbalance is that excess, plus the waiting that can be inferred at other call sites. */
static void measure_dynamic_imbalance(struct analysis *analysis, double shown_s, double excess_s)
{
	double limit_s = MAX_WAIT_PER_WORK * analysis->mean_work_s * (analysis->workers->len - 1);
	double measured_s = CLAMP(excess_s, 0, limit_s);
	double inferred_s = 0;

	/* Measured waiting that the others' work cannot account for is counted as transfer. */
	for (unsigned i = 0; i < analysis->site_times->len && excess_s > limit_s; i++)
		analysis_site(analysis, i)->waiting_s *= 1 - (excess_s - limit_s) / shown_s;
	for (enum call_class class = CALL_POINT_TO_POINT; class < CALL_FILE; ++class)
		inferred_s += infer_waiting(analysis, class, limit_s - measured_s - inferred_s);
	analysis->dynamic_imbalance_s =
		MIN(measured_s + inferred_s, analysis->duration_s - rank_work_s(analysis->busiest));
	analysis->is_dynamic_measured = measured_s >= inferred_s;
}

bool workload_measure(struct analysis *analysis)
{
	double shown_s = 0;
	double explained_s;

	list_workers(analysis);
	if (analysis->workers->len < 2)
		return false;
	analysis->busiest = analysis_worker(analysis, 0);
	array_for_each(const struct rank, rank, analysis->workers) {
		analysis->mean_work_s += rank_work_s(rank) / analysis->workers->len;
		if (rank_work_s(rank) > rank_work_s(analysis->busiest))
			analysis->busiest = rank;
	}
	analysis->static_imbalance_s = rank_work_s(analysis->busiest) - analysis->mean_work_s;
	list_site_times(analysis);
	for (unsigned i = 0; i < analysis->site_times->len; i++)
		shown_s += analysis_site(analysis, i)->waiting_s;
	/* A rank that is long busy with a file keeps the others waiting, as uneven work does. */
	explained_s = analysis->static_imbalance_s + analysis->slowest_io_s -
		      workload_transfer_s(analysis, CALL_FILE);
	distribute_waiting(analysis, explained_s - shown_s);
	measure_dynamic_imbalance(analysis, shown_s, shown_s - explained_s);
	return true;
}

double workload_transfer_s(const struct analysis *analysis, enum call_class class)
{
	double sum_s = 0;

	for (unsigned i = 0; i < analysis->site_times->len; i++)
		if (analysis_site(analysis, i)->class == class)
			sum_s += transfer_s(analysis_site(analysis, i));
	return sum_s;
}

const struct call_site *workload_costliest_site(const struct analysis *analysis,
						enum call_class class)
{
	const struct site_time *costliest = NULL;

	array_for_each(const struct site_time, time, analysis->site_times)
		if (time->class == class &&
		    (!costliest || transfer_s(time) > transfer_s(costliest)))
			costliest = time;
	return costliest ? costliest->site : NULL;
}
