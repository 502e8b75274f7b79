#include "reporter/analysis/workload.h"

#include <math.h>

#include "reporter/analysis/efficiency.h"
#include "reporter/analysis/servers.h"
#include "reporter/util/amounts.h"
#include "reporter/util/ranges.h"

/* Ranks are compared only if this share of them left data, since the missing ones could turn any
 * comparison round. */
#define MIN_SEEN_RANKS_SHARE 0.75
/* Ranks do not leave a collective together. Where nothing tells which waits were brief, all are if
 * their mean is shorter than this. */
#define MIN_WAIT_PER_CALL_S 100e-6
/* Where waiting is not measured, it is inferred if the calls take this many times as long as they
 * would on a poor network, which has this latency and bandwidth. */
#define POOR_NETWORK_FACTOR 3
#define POOR_NETWORK_LATENCY_S 100e-6
#define POOR_NETWORK_BYTES_PER_S 100e6
/* A poll that takes longer than this is moving data. */
#define MAX_POLL_S 2e-3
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
	workload->workers =
		workload->servers->len ? array_new(struct rank) : g_array_ref(run->ranks);
	for (unsigned i = 0; workload->servers->len && i < run->ranks->len; i++)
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

static double bytes_of_class(const struct run *run, enum call_class class)
{
	double bytes = 0;

	pointers_for_each(const struct call_site, site, run->sites)
		bytes += function_class(site->name) == class ? (double)site->stats.bytes : 0;
	return bytes;
}

/* What the class of a call site depends on, besides its function. */
struct habits {
	enum call_class requests;
	double request_bytes, one_sided_bytes;
};

/* Polls are busy with messages if each takes long, or if a poor network would need all their time
 * for the bytes. */
static enum call_class class_of_site(const struct call_site *site, const struct habits *habits)
{
	const struct call_traits *traits = function_traits(site->name);
	const struct call_stats *stats = &site->stats;

	if (traits->class == CALL_COMPLETION)
		return habits->requests;
	if (traits->class == CALL_POLL &&
	    (stats->seconds > MAX_POLL_S * (double)stats->count ||
	     (!traits->probes &&
	      stats->seconds - stats->wait_s < habits->request_bytes / POOR_NETWORK_BYTES_PER_S)))
		return habits->requests;
	if (traits->class == CALL_OTHER || traits->sets_up_window ||
	    (traits->class == CALL_ONE_SIDED && habits->one_sided_bytes == 0))
		return CALL_COLLECTIVE;
	return traits->class;
}

/* Fills in site_times, with only the waiting that was measured. Servers are taken to do nothing but
 * wait. */
static void list_site_times(struct workload *workload)
{
	const struct run *run = workload->run;
	enum call_class requests = class_of_requests(run);
	struct habits habits = {requests, bytes_of_class(run, requests),
				bytes_of_class(run, CALL_ONE_SIDED)};

	workload->site_times = array_new(struct site_time);
	pointers_for_each(const struct call_site, site, run->sites) {
		double own_s = site_main_thread_s(site);
		double wait_s = call_stats_wait_s(&site->stats);
		struct site_time time = {site, class_of_site(site, &habits),
					 (own_s - time_of_servers_s(workload->servers, site)) /
						 workload->workers->len,
					 .is_measured = !isnan(wait_s)};

		if (time.is_measured && time.seconds > 0)
			time.waiting_s =
				MAX(time.seconds - own_s * (1 - wait_s / site->stats.seconds) /
							   workload->workers->len,
				    0);
		if (time.seconds > 0 && time.class != CALL_LIFECYCLE)
			g_array_append_val(workload->site_times, time);
	}
}

/* Returns for how long the mean worker waits for the slowest in file calls, if every call site has
 * one slowest. A site's maximum cannot be used if it may be a server's or another thread's. */
static double file_lead_s(const struct workload *workload, const struct site_time *time)
{
	if (time->class != CALL_FILE || time->site->other_threads_s > 0 ||
	    time_of_servers_s(workload->servers, time->site) > 0)
		return 0;
	return MAX(time->site->spread.seconds.max - time->seconds - time->waiting_s, 0);
}

/* Returns how much longer the mean worker spends at a call site than the worker that spends least
 * there. It returns 0 where waiting was measured. With OF_FILES only file calls count, and without
 * it only the others. */
static double unevenness_s(const struct workload *workload, const struct site_time *time,
			   bool of_files)
{
	const struct spread *spread = &time->site->spread;

	if (time->is_measured || (time->class == CALL_FILE) != of_files)
		return 0;
	return spread->ranks < workload->workers->len ? time->seconds
						      : MAX(time->seconds - spread->seconds.min, 0);
}

static double total_unevenness_s(const struct workload *workload, bool of_files)
{
	double sum_s = 0;

	array_for_each(const struct site_time, time, workload->site_times)
		sum_s += unevenness_s(workload, time, of_files);
	return sum_s;
}

/* Uneven work must have caused WAITING_S more than was measured. That waiting is put down to the
 * file calls, or to the others, in proportion to how much their times differ between ranks. Returns
 * how much they have taken. */
static double distribute_waiting(struct workload *workload, double waiting_s, bool of_files)
{
	double uneven_s = total_unevenness_s(workload, of_files);
	double taken_s = CLAMP(waiting_s, 0, uneven_s);

	array_for_each(struct site_time, time, workload->site_times)
		if (taken_s > 0)
			time->waiting_s +=
				unevenness_s(workload, time, of_files) * taken_s / uneven_s;
	return taken_s;
}

/* Making a communicator or a window may take any time, so nothing follows from how long it took. */
static bool may_infer_waiting(const struct site_time *time, enum call_class class)
{
	const struct call_traits *traits = function_traits(time->site->name);

	return time->class == class && !time->is_measured && traits->class != CALL_OTHER &&
	       !traits->sets_up_window;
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
	array_for_each(const struct site_time, time, workload->site_times)
		taken_s += may_infer_waiting(time, class) ? transfer_s(time) : 0;
	if (taken_s < POOR_NETWORK_FACTOR * needed_s || taken_s > limit_s)
		return 0;
	array_for_each(struct site_time, time, workload->site_times)
		if (may_infer_waiting(time, class))
			time->waiting_s = time->seconds;
	return taken_s;
}

/* The mean worker's waiting, by what is known of its cause. */
struct pools {
	double steady_s, untraced_s, varying_s, brief_s, transfer_s;
};

static struct pools pools_of_site(const struct site_time *time)
{
	const struct call_stats *stats = &time->site->stats;
	const struct site_waiting *known = time->site->waiting;
	double scale = stats->wait_s > 0 ? time->waiting_s / stats->wait_s : 0;
	struct pools pools = {0};

	if (time->is_measured && known && scale > 0) {
		double all_s = known->brief_s + known->suffered.steady_work_s +
			       known->suffered.varying_work_s + known->suffered.transfer_s;

		scale *= MIN(stats->wait_s / all_s, 1);
		pools = (struct pools){scale * known->suffered.steady_work_s, 0,
				       scale * known->suffered.varying_work_s,
				       scale * known->brief_s, scale * known->suffered.transfer_s};
	} else if (time->is_measured &&
		   stats->wait_s < MIN_WAIT_PER_CALL_S * (double)stats->count) {
		pools.brief_s = time->waiting_s;
	}
	pools.untraced_s = MAX(time->waiting_s - pools.steady_s - pools.varying_s - pools.brief_s -
				       pools.transfer_s,
			       0);
	return pools;
}

/* Workers that finish early wait in MPI_Finalize. */
static struct pools pools_of(const struct workload *workload)
{
	struct pools sum = {.steady_s = workload->duration_s};

	array_for_each(const struct rank, rank, workload->workers)
		sum.steady_s -= rank->elapsed_s / workload->workers->len;
	array_for_each(const struct site_time, time, workload->site_times) {
		struct pools pools = pools_of_site(time);

		sum = (struct pools){sum.steady_s + pools.steady_s,
				     sum.untraced_s + pools.untraced_s,
				     sum.varying_s + pools.varying_s, sum.brief_s + pools.brief_s,
				     sum.transfer_s + pools.transfer_s};
	}
	return sum;
}

static double work_caused_s(struct pools pools)
{
	return pools.steady_s + pools.untraced_s + pools.varying_s + pools.brief_s;
}

/* Returns the most waiting that the work of the other ranks can account for. */
static double max_waiting_s(const struct workload *workload)
{
	return MAX_WAIT_PER_WORK * workload->mean_work_s * (workload->workers->len - 1);
}

/* Infers the waiting at the call sites where it was not measured. Returns the part that uneven
 * totals do not explain. */
static double infer_all_waiting(struct workload *workload)
{
	double limit_s = max_waiting_s(workload);
	double explained_s = workload->lead_s;
	struct pools pools = pools_of(workload);
	double shown_s = work_caused_s(pools) - pools.brief_s;
	double inferred_s = 0;

	/* A collective file call may wait for a late rank, but only what no other call can have is
	 * put down to it. */
	shown_s += distribute_waiting(
		workload, explained_s - shown_s - total_unevenness_s(workload, false), true);
	/* A rank that is long busy with a file keeps the others waiting, as uneven work does. */
	array_for_each(const struct site_time, time, workload->site_times)
		explained_s += time->site->waiting ? 0 : file_lead_s(workload, time);
	distribute_waiting(workload, explained_s - shown_s, false);
	for (enum call_class class = CALL_POINT_TO_POINT; class < CALL_FILE; ++class)
		inferred_s += infer_waiting(workload, class,
					    limit_s - MAX(shown_s - explained_s, 0) - inferred_s);
	return inferred_s;
}

/* Gives the call sites their costs. Those include the waiting in LEFT that no work has caused: the
 * brief waits, what was traced to transfers, and what a slow file call explains of the rest. */
static void set_costs(struct workload *workload, struct pools all, struct pools *left)
{
	double caused_s = 0;

	array_for_each(const struct site_time, time, workload->site_times)
		caused_s += time->site->waiting ? time->site->waiting->caused.transfer_s : 0;
	array_for_each(struct site_time, time, workload->site_times) {
		time->cost_s = transfer_s(time);
		if (all.brief_s > 0)
			time->cost_s += pools_of_site(time).brief_s * left->brief_s / all.brief_s;
		if (time->site->waiting && caused_s > 0)
			time->cost_s +=
				all.transfer_s * time->site->waiting->caused.transfer_s / caused_s;
		else if (caused_s == 0)
			time->cost_s += pools_of_site(time).transfer_s;
		if (!time->site->waiting)
			time->cost_s += take(&left->untraced_s, file_lead_s(workload, time));
	}
}

/* Untraced waiting that the others' work cannot account for must have been for a transfer. */
static void limit_untraced(struct workload *workload, struct pools all, struct pools *left)
{
	double excess_s = take(&left->untraced_s, left->untraced_s - max_waiting_s(workload));

	array_for_each(struct site_time, time, workload->site_times)
		time->cost_s += excess_s > 0
					? excess_s * pools_of_site(time).untraced_s / all.untraced_s
					: 0;
}

static void divide_loss(struct workload *workload)
{
	double inferred_s = infer_all_waiting(workload);
	struct pools all = pools_of(workload);
	struct pools left = all;

	workload->static_imbalance_s =
		take_in_turn((double *[]){&left.steady_s, &left.untraced_s, &left.varying_s,
					  &left.brief_s, NULL},
			     workload->lead_s);
	set_costs(workload, all, &left);
	limit_untraced(workload, all, &left);
	workload->alternation_s = MAX(left.steady_s, 0);
	workload->dynamic_imbalance_s = left.untraced_s + left.varying_s;
	workload->is_dynamic_measured = workload->dynamic_imbalance_s >= 2 * inferred_s;
}

/* Returns false if there are under two workers to compare. */
static bool measure(struct workload *workload)
{
	list_workers(workload);
	if (workload->workers->len < 2)
		return false;
	workload->busiest = workload_worker(workload, 0);
	array_for_each(const struct rank, rank, workload->workers) {
		workload->mean_work_s += rank_work_s(rank) / workload->workers->len;
		if (rank_work_s(rank) > rank_work_s(workload->busiest))
			workload->busiest = rank;
	}
	workload->lead_s = rank_work_s(workload->busiest) - workload->mean_work_s;
	list_site_times(workload);
	divide_loss(workload);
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

double workload_cost_s(const struct workload *workload, enum call_class class)
{
	double sum_s = 0;

	array_for_each(const struct site_time, time, workload->site_times)
		sum_s += time->class == class ? time->cost_s : 0;
	return sum_s;
}

const struct site_time *workload_costliest_site(const struct workload *workload,
						enum call_class class)
{
	const struct site_time *costliest = NULL;

	array_for_each(const struct site_time, time, workload->site_times)
		if (time->class == class && (!costliest || time->cost_s > costliest->cost_s))
			costliest = time;
	return costliest;
}
