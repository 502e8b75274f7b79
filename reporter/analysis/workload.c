#include "reporter/analysis/workload.h"

#include <math.h>

#include "reporter/analysis/efficiency.h"
#include "reporter/analysis/servers.h"
#include "reporter/util/ranges.h"

/* Ranks are compared only if this share of them left data, since the missing ones could turn any
 * comparison round. */
#define MIN_SEEN_RANKS_SHARE 0.75
/* Ranks do not leave a collective together, so a shorter mean wait counts as part of its cost. */
#define MIN_WAIT_PER_CALL_S 100e-6
/* Where waiting is not measured, it is inferred if the calls take this many times as long as they
 * would on a poor network, which has this latency and bandwidth. */
#define POOR_NETWORK_FACTOR 3
#define POOR_NETWORK_LATENCY_S 100e-6
#define POOR_NETWORK_BYTES_PER_S 100e6
/* A rank can wait only while others work. It is believed to wait at most this many times as long as
 * all the others work together; the margin allows for their calls. */
#define MAX_WAIT_PER_WORK 1.25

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

static void list_workers(struct workload *workload)
{
	const struct run *run = workload->run;

	workload->servers = servers_of(run);
	workload->workers = array_new(struct rank);
	for (unsigned i = 0; i < run->ranks->len; i++)
		if (!ranges_contain(workload->servers, run_rank(run, i)->rank))
			g_array_append_vals(workload->workers, run_rank(run, i), 1);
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
static void list_site_times(struct workload *workload)
{
	const struct run *run = workload->run;
	enum call_class requests = class_of_requests(run);

	workload->site_times = array_new(struct site_time);
	pointers_for_each(const struct call_site, site, run->sites) {
		double servers_s = time_of_servers_s(workload->servers, site);
		double wait_s = call_stats_wait_s(&site->stats);
		struct site_time time = {site, function_class(site->name),
					 (site_main_thread_s(site) - servers_s) /
						 workload->workers->len,
					 .is_measured = !isnan(wait_s)};

		if (time.class == CALL_COMPLETION)
			time.class = requests;
		if (wait_s >= MIN_WAIT_PER_CALL_S * (double)site->stats.count)
			time.waiting_s = MAX(
				time.seconds - (site->stats.seconds - wait_s) / run->ranks->len, 0);
		if (time.seconds > 0 && time.class != CALL_LIFECYCLE)
			g_array_append_val(workload->site_times, time);
		/* The site's maximum cannot be used if it may be a server's or another thread's. */
		if (time.seconds > 0 && time.class == CALL_FILE)
			workload->slowest_io_s +=
				servers_s > 0 || site->other_threads_s > 0
					? time.seconds
					: MAX(time.seconds, site->spread.seconds.max);
	}
}

/* Returns how much longer the mean worker spends at a call site than the worker that spends least
 * there. It returns 0 for file calls, and where waiting was measured. */
static double unevenness_s(const struct workload *workload, const struct site_time *time)
{
	const struct spread *spread = &time->site->spread;

	if (time->is_measured || time->class == CALL_FILE)
		return 0;
	return spread->ranks < workload->workers->len ? time->seconds
						      : MAX(time->seconds - spread->seconds.min, 0);
}

/* Uneven work must have caused WAITING_S more than the collectives have shown. That waiting is put
 * down to the call sites, in proportion to how much their times differ between ranks. */
static void distribute_waiting(struct workload *workload, double waiting_s)
{
	double uneven_s = 0;

	for (unsigned i = 0; i < workload->site_times->len; i++)
		uneven_s += unevenness_s(workload, workload_site(workload, i));
	for (unsigned i = 0; i < workload->site_times->len && uneven_s > 0 && waiting_s > 0; i++) {
		struct site_time *time = workload_site(workload, i);

		time->waiting_s += unevenness_s(workload, time) * MIN(waiting_s / uneven_s, 1);
	}
}

/* Counts the remaining time of the unmeasured call sites of CLASS as waiting, if even a poor
 * network would have been far quicker, and if that time is at most LIMIT_S. Returns the waiting it
 * adds. */
static double infer_waiting(struct workload *workload, enum call_class class, double limit_s)
{
	/* The root of a collective may have to handle the bytes of all ranks. */
	double sharing_ranks = class == CALL_COLLECTIVE ? 1 : workload->workers->len;
	double needed_s = 0;
	double taken_s = 0;

	pointers_for_each(const struct call_site, site, workload->run->sites)
		if (function_class(site->name) == class && isnan(call_stats_wait_s(&site->stats)))
			needed_s += (double)site->stats.count / workload->workers->len *
					    POOR_NETWORK_LATENCY_S +
				    (double)site->stats.bytes / sharing_ranks /
					    POOR_NETWORK_BYTES_PER_S;
	for (unsigned i = 0; i < workload->site_times->len; i++)
		if (workload_site(workload, i)->class == class &&
		    !workload_site(workload, i)->is_measured)
			taken_s += transfer_s(workload_site(workload, i));
	if (taken_s < POOR_NETWORK_FACTOR * needed_s || taken_s > limit_s)
		return 0;
	for (unsigned i = 0; i < workload->site_times->len; i++)
		if (workload_site(workload, i)->class == class &&
		    !workload_site(workload, i)->is_measured)
			workload_site(workload, i)->waiting_s = workload_site(workload, i)->seconds;
	return taken_s;
}

/* The collectives have shown SHOWN_S of waiting, of which EXCESS_S has no known cause. The dynamic
 * imbalance is that excess, plus the waiting that can be inferred at other call sites. */
static void measure_dynamic_imbalance(struct workload *workload, double shown_s, double excess_s)
{
	double limit_s = MAX_WAIT_PER_WORK * workload->mean_work_s * (workload->workers->len - 1);
	double measured_s = CLAMP(excess_s, 0, limit_s);
	double inferred_s = 0;

	/* Measured waiting that the others' work cannot account for is counted as transfer. */
	for (unsigned i = 0; i < workload->site_times->len && excess_s > limit_s; i++)
		workload_site(workload, i)->waiting_s *= 1 - (excess_s - limit_s) / shown_s;
	for (enum call_class class = CALL_POINT_TO_POINT; class < CALL_FILE; ++class)
		inferred_s += infer_waiting(workload, class, limit_s - measured_s - inferred_s);
	workload->dynamic_imbalance_s =
		MIN(measured_s + inferred_s, workload->duration_s - rank_work_s(workload->busiest));
	workload->is_dynamic_measured = measured_s >= inferred_s;
}

/* Returns false if there are under two workers to compare. */
static bool measure(struct workload *workload)
{
	double shown_s = 0;
	double explained_s;

	list_workers(workload);
	if (workload->workers->len < 2)
		return false;
	workload->busiest = workload_worker(workload, 0);
	array_for_each(const struct rank, rank, workload->workers) {
		workload->mean_work_s += rank_work_s(rank) / workload->workers->len;
		if (rank_work_s(rank) > rank_work_s(workload->busiest))
			workload->busiest = rank;
	}
	workload->static_imbalance_s = rank_work_s(workload->busiest) - workload->mean_work_s;
	list_site_times(workload);
	for (unsigned i = 0; i < workload->site_times->len; i++)
		shown_s += workload_site(workload, i)->waiting_s;
	/* A rank that is long busy with a file keeps the others waiting, as uneven work does. */
	explained_s = workload->static_imbalance_s + workload->slowest_io_s -
		      workload_transfer_s(workload, CALL_FILE);
	distribute_waiting(workload, explained_s - shown_s);
	measure_dynamic_imbalance(workload, shown_s, shown_s - explained_s);
	return true;
}

struct workload *workload_of(const struct run *run)
{
	struct workload *workload;

	if (run->ranks->len < MIN_SEEN_RANKS_SHARE * run->size || run_has_unequal_intervals(run) ||
	    run->caveats)
		return NULL;
	workload = g_new(struct workload, 1);
	*workload = (struct workload){run, .duration_s = time_sums_of_run(run).duration_s};
	if (!measure(workload))
		g_clear_pointer(&workload, workload_free);
	return workload;
}

void workload_free(struct workload *workload)
{
	if (!workload)
		return;
	g_array_unref(workload->workers);
	g_array_unref(workload->servers);
	g_clear_pointer(&workload->site_times, g_array_unref);
	g_free(workload);
}

double workload_waiting_s(const struct workload *workload)
{
	double sum_s = 0;

	array_for_each(const struct site_time, time, workload->site_times)
		sum_s += time->waiting_s * workload->workers->len;
	array_for_each(const struct rank, rank, workload->run->ranks)
		sum_s += ranges_contain(workload->servers, rank->rank) ? rank->mpi_s : 0;
	return sum_s;
}

double workload_transfer_s(const struct workload *workload, enum call_class class)
{
	double sum_s = 0;

	for (unsigned i = 0; i < workload->site_times->len; i++)
		if (workload_site(workload, i)->class == class)
			sum_s += transfer_s(workload_site(workload, i));
	return sum_s;
}

const struct call_site *workload_costliest_site(const struct workload *workload,
						enum call_class class)
{
	const struct site_time *costliest = NULL;

	array_for_each(const struct site_time, time, workload->site_times)
		if (time->class == class &&
		    (!costliest || transfer_s(time) > transfer_s(costliest)))
			costliest = time;
	return costliest ? costliest->site : NULL;
}
