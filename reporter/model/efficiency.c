#include "reporter/model/efficiency.h"

#include <math.h>

struct usage usage_of_run(const struct run *run)
{
	struct usage usage = {0};
	double busiest_s = 0;

	for (unsigned i = 0; i < run->ranks->len; i++) {
		const struct rank *rank = run_rank(run, i);

		usage.elapsed_s += rank->elapsed_s;
		usage.mpi_s += rank->mpi_s;
		usage.other_threads_s += rank->other_threads_s;
		/* A rank that ends early waits in Finalize, so the longest rank sets the clock. */
		usage.span_s = MAX(usage.span_s, rank->elapsed_s);
		usage.paused_s = MAX(usage.paused_s, rank->paused_s);
		busiest_s = MAX(busiest_s, rank->elapsed_s - rank->mpi_s);
	}
	/* One rank is always in balance with itself, which would praise any job. And a rank that
	 * was hardly measured would look idle. */
	usage.has_unlike_windows = run_has_unlike_windows(run);
	if (run->ranks->len > 1 && !usage.has_unlike_windows) {
		usage.held_core_s = run->cpus * usage.span_s;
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
		sum.span_s += run.span_s;
		sum.paused_s += run.paused_s;
		sum.has_unlike_windows |= run.has_unlike_windows;
		sum.held_core_s += run.held_core_s;
		sum.busiest_core_s += run.busiest_core_s;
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
	return (struct efficiency){
		.mpi_share = share(usage.mpi_s, usage.elapsed_s),
		.parallel = share(usage.useful_core_s, usage.held_core_s),
		.load_balance = share(usage.useful_core_s, usage.busiest_core_s),
		.communication = share(usage.busiest_core_s, usage.held_core_s),
		.is_estimated = usage.other_threads_s > (usage.mpi_s + usage.other_threads_s) / 10,
	};
}

double run_cost_core_s(const struct run *run)
{
	return run->cpus * usage_of_run(run).span_s;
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
