#include "reporter/analysis/efficiency.h"

#include <math.h>

#include "reporter/analysis/nodes.h"

static void add_waiting(struct time_sums *sums, const struct call_site *site)
{
	const struct call_stats *stats = &site->stats;
	double own_s = site_main_thread_s(site);

	if (!function_traits(site->name)->can_wait || own_s <= 0)
		return;
	sums->can_wait_s += own_s;
	if (!isnan(call_stats_wait_s(stats))) {
		sums->split_s += own_s;
		sums->wait_s += call_stats_wait_s(stats) * own_s / stats->seconds;
	}
}

/* A run is measured up to MPI_Finalize. But if all of its ranks have got there and it then hangs,
 * it still holds its CPUs, as it would in any other call. */
static double hung_in_finalize_s(const struct rank *rank, bool all_have_finalized)
{
	return all_have_finalized && rank_hangs_in_finalize(rank) && rank->current_call.seconds > 0
		       ? rank->current_call.seconds
		       : 0;
}

/* A rank that ends early waits in MPI_Finalize, so the longest rank sets the duration. */
static double run_duration_s(const struct run *run)
{
	bool all_have_finalized = run_unfinished_ranks(run) == 0;
	double longest_s = 0;

	for (unsigned i = 0; i < run->ranks->len; i++)
		longest_s = fmax(longest_s,
				 run_rank(run, i)->elapsed_s +
					 hung_in_finalize_s(run_rank(run, i), all_have_finalized));
	return longest_s;
}

struct time_sums time_sums_of_run(const struct run *run)
{
	struct time_sums sums = {.has_caveats = run->caveats != 0};
	bool all_have_finalized = run_unfinished_ranks(run) == 0;
	double busiest_s = 0;

	array_for_each(const struct rank, rank, run->ranks) {
		double hung_s = hung_in_finalize_s(rank, all_have_finalized);

		sums.duration_s = MAX(sums.duration_s, rank->elapsed_s + hung_s);
		sums.elapsed_s += rank->elapsed_s + hung_s;
		sums.mpi_s += rank->mpi_s + hung_s;
		sums.other_threads_s += rank->other_threads_s;
		sums.paused_s = MAX(sums.paused_s, rank->paused_s);
		sums.suspended_s = MAX(sums.suspended_s, rank->suspended_s);
		busiest_s = MAX(busiest_s, rank_work_s(rank));
	}
	for (unsigned i = 0; i < run->sites->len; i++)
		add_waiting(&sums, run_site(run, i));
	/* One rank is always in balance with itself, which would praise any job. And a rank that
	 * was hardly measured would look idle. */
	sums.has_unequal_intervals = sums.paused_s > 0 && run_has_unequal_intervals(run);
	if (run->ranks->len > 1 && !sums.has_unequal_intervals) {
		g_autoptr(GArray) nodes = nodes_of(run->ranks);

		sums.held_core_s = run->cpus * sums.duration_s;
		sums.busiest_node_core_s = run->cpus * nodes_at(nodes, 0)->mean_s;
		sums.busiest_core_s = run->cpus * busiest_s;
		sums.useful_core_s = run->cpus * (sums.elapsed_s - sums.mpi_s) / run->ranks->len;
	}
	return sums;
}

struct time_sums time_sums_of_profile(const struct profile *profile)
{
	struct time_sums sum = {0};

	for (unsigned i = 0; i < profile->runs->len; i++) {
		struct time_sums run = time_sums_of_run(profile->runs->pdata[i]);

		sum.elapsed_s += run.elapsed_s;
		sum.mpi_s += run.mpi_s;
		sum.other_threads_s += run.other_threads_s;
		sum.can_wait_s += run.can_wait_s;
		sum.split_s += run.split_s;
		sum.wait_s += run.wait_s;
		sum.duration_s += run.duration_s;
		sum.paused_s += run.paused_s;
		sum.suspended_s += run.suspended_s;
		sum.has_caveats |= run.has_caveats;
		sum.has_unequal_intervals |= run.has_unequal_intervals;
		sum.held_core_s += run.held_core_s;
		sum.busiest_core_s += run.busiest_core_s;
		sum.busiest_node_core_s += run.busiest_node_core_s;
		sum.useful_core_s += run.useful_core_s;
	}
	return sum;
}

static double share(double part, double whole)
{
	return whole > 0 ? CLAMP(part / whole, 0, 1) : NAN;
}

struct efficiency efficiency_of(struct time_sums sums)
{
	/* Calls whose waiting is unknown are ignored while they take at most 3% of the time. */
	bool knows_waiting = sums.can_wait_s - sums.split_s <= 0.03 * sums.elapsed_s;

	if (sums.has_caveats)
		sums = (struct time_sums){0};
	return (struct efficiency){
		.mpi_share = share(sums.mpi_s, sums.elapsed_s),
		.parallel = share(sums.useful_core_s, sums.held_core_s),
		.load_balance = share(sums.useful_core_s, sums.busiest_core_s),
		.communication = share(sums.busiest_core_s, sums.held_core_s),
		.wait_share = knows_waiting ? share(sums.wait_s, sums.elapsed_s) : NAN,
		.balance_within_nodes = share(sums.busiest_node_core_s, sums.busiest_core_s),
		.balance_between_nodes = share(sums.useful_core_s, sums.busiest_node_core_s),
		/* Other threads have over a tenth of all the time in MPI. */
		.is_estimated = sums.other_threads_s > (sums.mpi_s + sums.other_threads_s) / 10,
	};
}

static double run_cost_core_s(const struct run *run)
{
	return run->cpus * run_duration_s(run);
}

double profile_cost_core_s(const struct profile *profile)
{
	double core_s = 0;

	for (unsigned i = 0; i < profile->runs->len; i++)
		core_s += run_cost_core_s(profile->runs->pdata[i]);
	return core_s;
}

static int by_descending_cost(const void *a, const void *b, void *runs)
{
	double first = run_cost_core_s(((GPtrArray *)runs)->pdata[*(const unsigned *)a]);
	double second = run_cost_core_s(((GPtrArray *)runs)->pdata[*(const unsigned *)b]);

	return ORDER(second, first);
}

GArray *profile_runs_by_cost(const struct profile *profile)
{
	GArray *order = array_new(unsigned);

	for (unsigned i = 0; i < profile->runs->len; i++)
		g_array_append_val(order, i);
	g_array_sort_with_data(order, by_descending_cost, profile->runs);
	return order;
}

const struct run *profile_costliest_run(const struct profile *profile)
{
	g_autoptr(GArray) order = profile_runs_by_cost(profile);

	return order->len ? profile->runs->pdata[g_array_index(order, unsigned, 0)] : NULL;
}
