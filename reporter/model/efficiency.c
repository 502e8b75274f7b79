#include "reporter/model/efficiency.h"

#include <math.h>

#include "reporter/model/nodes.h"

static void add_waiting(struct usage *usage, const struct site *site)
{
	const struct tally *tally = &site->tally;
	double own_s = site_own_s(site);

	if (!function_synchronizes(site->name) || own_s <= 0)
		return;
	usage->synchronizing_s += own_s;
	if (!isnan(tally_wait_s(tally))) {
		usage->split_s += own_s;
		usage->wait_s += tally_wait_s(tally) * own_s / tally->seconds;
	}
}

/* A run is measured up to MPI_Finalize. But if all of its ranks have got there, and it then hangs,
 * it still holds its CPUs, as it would in any other call. */
static double hung_in_finalize_s(const struct rank *rank, bool all_have_finalized)
{
	return all_have_finalized && rank_stays_in_finalize(rank) && rank->stay.seconds > 0
		       ? rank->stay.seconds
		       : 0;
}

/* A rank that ends early waits in Finalize, so the longest rank sets the clock. */
static double span_of(const struct run *run)
{
	bool all_have_finalized = run_unfinished_ranks(run) == 0;
	double span_s = 0;

	for (unsigned i = 0; i < run->ranks->len; i++)
		span_s = fmax(span_s,
			      run_rank(run, i)->elapsed_s +
				      hung_in_finalize_s(run_rank(run, i), all_have_finalized));
	return span_s;
}

struct usage usage_of_run(const struct run *run)
{
	struct usage usage = {.span_s = span_of(run), .has_caveats = run->caveats != 0};
	bool all_have_finalized = run_unfinished_ranks(run) == 0;
	double busiest_s = 0;

	for (unsigned i = 0; i < run->ranks->len; i++) {
		const struct rank *rank = run_rank(run, i);
		double hung_s = hung_in_finalize_s(rank, all_have_finalized);

		usage.elapsed_s += rank->elapsed_s + hung_s;
		usage.mpi_s += rank->mpi_s + hung_s;
		usage.other_threads_s += rank->other_threads_s;
		usage.paused_s = MAX(usage.paused_s, rank->paused_s);
		usage.suspended_s = MAX(usage.suspended_s, rank->suspended_s);
		busiest_s = MAX(busiest_s, rank_work_s(rank));
	}
	for (unsigned i = 0; i < run->sites->len; i++)
		add_waiting(&usage, run_site(run, i));
	/* One rank is always in balance with itself, which would praise any job. And a rank that
	 * was hardly measured would look idle. */
	usage.has_unlike_windows = run_has_unlike_windows(run);
	if (run->ranks->len > 1 && !usage.has_unlike_windows) {
		g_autoptr(GArray) nodes = nodes_of(run->ranks);

		usage.held_core_s = run->cpus * usage.span_s;
		usage.busiest_node_core_s = run->cpus * nodes_at(nodes, 0)->mean_s;
		usage.busiest_core_s = run->cpus * busiest_s;
		usage.useful_core_s = run->cpus * (usage.elapsed_s - usage.mpi_s) / run->ranks->len;
	}
	return usage;
}

struct usage usage_of_profile(const struct profile *profile)
{
	struct usage sum = {0};

	for (unsigned i = 0; i < profile->runs->len; i++) {
		struct usage run = usage_of_run(profile->runs->pdata[i]);

		sum.elapsed_s += run.elapsed_s;
		sum.mpi_s += run.mpi_s;
		sum.other_threads_s += run.other_threads_s;
		sum.synchronizing_s += run.synchronizing_s;
		sum.split_s += run.split_s;
		sum.wait_s += run.wait_s;
		sum.span_s += run.span_s;
		sum.paused_s += run.paused_s;
		sum.suspended_s += run.suspended_s;
		sum.has_caveats |= run.has_caveats;
		sum.has_unlike_windows |= run.has_unlike_windows;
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

struct efficiency efficiency_of(struct usage usage)
{
	bool knows_waiting = usage.synchronizing_s - usage.split_s <= usage.elapsed_s / 100;

	if (usage.has_caveats)
		usage = (struct usage){0};
	return (struct efficiency){
		.mpi_share = share(usage.mpi_s, usage.elapsed_s),
		.parallel = share(usage.useful_core_s, usage.held_core_s),
		.load_balance = share(usage.useful_core_s, usage.busiest_core_s),
		.communication = share(usage.busiest_core_s, usage.held_core_s),
		.wait_share = knows_waiting ? share(usage.wait_s, usage.elapsed_s) : NAN,
		.balance_within_nodes = share(usage.busiest_node_core_s, usage.busiest_core_s),
		.balance_between_nodes = share(usage.useful_core_s, usage.busiest_node_core_s),
		.is_estimated = usage.other_threads_s > (usage.mpi_s + usage.other_threads_s) / 10,
	};
}

double run_cost_core_s(const struct run *run)
{
	return run->cpus * span_of(run);
}

double profile_cost_core_s(const struct profile *profile)
{
	double core_s = 0;

	for (unsigned i = 0; i < profile->runs->len; i++)
		core_s += run_cost_core_s(profile->runs->pdata[i]);
	return core_s;
}

static int by_falling_cost(const void *a, const void *b, void *runs)
{
	double first = run_cost_core_s(((GPtrArray *)runs)->pdata[*(const unsigned *)a]);
	double second = run_cost_core_s(((GPtrArray *)runs)->pdata[*(const unsigned *)b]);

	return (first < second) - (first > second);
}

GArray *profile_runs_by_cost(const struct profile *profile)
{
	GArray *order = g_array_new(false, false, sizeof(unsigned));

	for (unsigned i = 0; i < profile->runs->len; i++)
		g_array_append_val(order, i);
	g_array_sort_with_data(order, by_falling_cost, profile->runs);
	return order;
}

const struct run *profile_costliest_run(const struct profile *profile)
{
	const struct run *costliest = NULL;
	double most_core_s = -1;

	for (unsigned i = 0; i < profile->runs->len; i++) {
		double core_s = run_cost_core_s(profile->runs->pdata[i]);

		if (core_s > most_core_s) {
			most_core_s = core_s;
			costliest = profile->runs->pdata[i];
		}
	}
	return costliest;
}
