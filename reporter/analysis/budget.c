#include "reporter/analysis/budget.h"
#include "reporter/util/amounts.h"

/* A job may take this long outside its runs, beyond the time in MPI_Init, to launch and to end. */
#define LAUNCH_S 5.0
/* Ranks that use this share of the job's memory on a node need the memory of its idle CPUs. */
#define MEMORY_BOUND_SHARE 0.5

/* While the budget is being worked out, its shares and excuses hold core-seconds. */

static double sum_of(const double values[], int count)
{
	double sum = 0;

	for (int i = 0; i < count; i++)
		sum += values[i];
	return sum;
}

/* The question is whether the usual node is full, and not whether one is. */
static bool is_memory_bound(const struct profile *profile, const struct run *run)
{
	g_autoptr(GHashTable) hosts = g_hash_table_new(NULL, NULL);
	double used_bytes = 0;
	double limit_bytes = 0;

	array_for_each(const struct rank, rank, run->ranks) {
		const struct node_allocation *node =
			g_hash_table_add(hosts, (void *)rank->host)
				? holdings_find_node(profile, rank->host)
				: NULL;

		used_bytes += (double)rank->usage.peak_memory_bytes;
		limit_bytes += node ? (double)node->memory_bytes : 0;
	}
	return limit_bytes > 0 && used_bytes >= MEMORY_BOUND_SHARE * limit_bytes;
}

/* If the threads' time is more than the run's core time, they have shared CPUs. A sleeping thread
 * then needed none, and the core time is divided as the rest of the threads' time was. */
static void fit_into(struct run_budget *run, double held_core_s)
{
	double *core_s = run->core_s;
	double spare_s;

	memcpy(core_s, run->time.seconds, sizeof(run->core_s));
	take(&core_s[SHARE_ASLEEP], sum_of(core_s, SHARE_COUNT) - held_core_s);
	spare_s = held_core_s - sum_of(core_s, SHARE_COUNT);
	for (int share = 0; spare_s < 0 && share < SHARE_COUNT; share++)
		core_s[share] *= held_core_s / (held_core_s - spare_s);
	spare_s = MAX(spare_s, 0);
	/* Ranks that were not measured may have had any number of threads. */
	core_s[SHARE_UNKNOWN] += take(&spare_s, spare_s * run->time.unmeasured_share);
	core_s[SHARE_IDLE_CPUS] = spare_s;
	run->cpus = run->time.length_s > 0 ? held_core_s / run->time.length_s : 0;
	run->threadless_core_s =
		take(&spare_s, held_core_s - run->time.threads * run->time.length_s);
	run->idle_threads_core_s = take(&spare_s, run->time.idle_threads_s);
}

static void add_excuse(struct budget *budget, enum excuse excuse, enum share share, double core_s)
{
	budget->excused[excuse] += core_s;
	budget->excused_shares[share] += core_s;
}

static void excuse_idle_cpus(struct budget *budget, const struct profile *profile, unsigned index)
{
	const struct run *run = profile->runs->pdata[index];
	struct run_budget *of_run = &budget->runs[index];
	double idle_s = of_run->core_s[SHARE_IDLE_CPUS];
	double siblings_s =
		of_run->cpus * of_run->time.length_s * (1 - 1.0 / budget->cpus_per_core);

	if (run->has_gpus) {
		add_excuse(budget, EXCUSE_GPUS, SHARE_IDLE_CPUS, idle_s);
		add_excuse(budget, EXCUSE_GPUS, SHARE_ASLEEP, of_run->core_s[SHARE_ASLEEP]);
		of_run->threadless_core_s = of_run->idle_threads_core_s = 0;
		return;
	}
	add_excuse(budget, EXCUSE_HARDWARE_THREADS, SHARE_IDLE_CPUS, MIN(siblings_s, idle_s));
	siblings_s -= take(&of_run->threadless_core_s, siblings_s);
	take(&of_run->idle_threads_core_s, siblings_s);
	if (is_memory_bound(profile, run))
		add_excuse(budget, EXCUSE_MEMORY, SHARE_IDLE_CPUS,
			   take(&of_run->threadless_core_s, INFINITY));
}

/* Something other than the runs has used CORE_S. It is put in the gaps as far as it fits there, and
 * else beside the runs. Sets USED to what it has found room for in the shares `outside_runs` and
 * `idle_cpus`. */
static void place_other_use(struct budget *budget, double core_s, double used[SHARE_COUNT])
{
	used[SHARE_OUTSIDE_RUNS] = take(&budget->gaps_core_s, core_s);
	for (unsigned i = 0; i < budget->run_count; i++)
		used[SHARE_OUTSIDE_RUNS] += take(&budget->runs[i].empty_nodes_core_s,
						 core_s - used[SHARE_OUTSIDE_RUNS]);
	for (unsigned i = 0; i < budget->run_count; i++)
		used[SHARE_IDLE_CPUS] += take(&budget->runs[i].threadless_core_s,
					      core_s - sum_of(used, SHARE_COUNT));
}

/* Returns how much core time may have gone to MPI runs of which we have no data. */
static double unseen_core_s(const struct profile *profile)
{
	bool lacks_whole_runs = profile->damaged_files || profile->has_lost_node ||
				profile->has_excluded || profile->has_lost_preload;

	return lacks_whole_runs ? INFINITY : profile->allocation.unprofiled_core_s;
}

/* The time of all ranks in MPI_Init and MPI_Finalize, and of the mean rank in MPI_Init. */
struct lifecycle_time {
	double all_s, init_s;
};

static struct lifecycle_time lifecycle_time_of(const struct run *run)
{
	struct lifecycle_time time = {0};

	pointers_for_each(const struct call_site, site, run->sites) {
		if (!is_init_or_finalize(site->name))
			continue;
		time.all_s += site->stats.seconds;
		time.init_s +=
			strstr(site->name, "inalize") ? 0 : site->stats.seconds / run->ranks->len;
	}
	return time;
}

static void explain_gaps(struct budget *budget, const struct profile *profile)
{
	double other_cpu_s = profile->allocation.steps_cpu_s;
	double unseen[SHARE_COUNT] = {0};
	double busy[SHARE_COUNT] = {0};
	double init_s = 0;

	pointers_for_each(const struct run, run, profile->runs) {
		struct lifecycle_time lifecycle = lifecycle_time_of(run);

		init_s = MAX(init_s, lifecycle.init_s);
		other_cpu_s -= lifecycle.all_s;
		array_for_each(const struct rank, rank, run->ranks)
			other_cpu_s -= rank->usage.cpu_s;
	}
	place_other_use(budget, unseen_core_s(profile), unseen);
	for (int share = 0; share < SHARE_UNKNOWN; share++)
		budget->shares[SHARE_UNKNOWN] += take(&budget->shares[share], unseen[share]);
	if (gaps_total_s(budget->gaps) <= LAUNCH_S + init_s)
		add_excuse(budget, EXCUSE_LAUNCH, SHARE_OUTSIDE_RUNS,
			   take(&budget->gaps_core_s, INFINITY));
	/* It is NAN if a rank's CPU time is unknown. */
	if (other_cpu_s > 0)
		place_other_use(budget, other_cpu_s, busy);
	for (int share = 0; share < SHARE_COUNT; share++)
		add_excuse(budget, EXCUSE_OTHER_STEPS, share, busy[share]);
}

static void divide_allocation(struct budget *budget, const struct profile *profile)
{
	g_autofree struct holding *holdings = g_new0(struct holding, budget->run_count);
	double rest_s = profile->allocation.core_s;

	for (unsigned i = 0; i < budget->run_count; i++)
		holdings[i] = (struct holding){budget->runs[i].time.length_s,
					       .threads = budget->runs[i].time.threads};
	budget->gaps = holdings_divide(profile, holdings);
	for (unsigned i = 0; i < budget->run_count; i++) {
		fit_into(&budget->runs[i], MAX(holdings[i].core_s, 0));
		excuse_idle_cpus(budget, profile, i);
		budget->runs[i].empty_nodes_core_s = MAX(holdings[i].empty_nodes_core_s, 0);
		budget->shares[SHARE_OUTSIDE_RUNS] += budget->runs[i].empty_nodes_core_s;
		take(&rest_s, holdings[i].core_s + holdings[i].empty_nodes_core_s);
	}
	budget->gaps_core_s = rest_s;
	budget->shares[SHARE_OUTSIDE_RUNS] += rest_s;
}

static void turn_into_shares(struct budget *budget)
{
	double whole_s = sum_of(budget->shares, SHARE_COUNT);

	budget->divided_core_s = whole_s;
	if (whole_s <= 0) {
		budget->shares[SHARE_UNKNOWN] = 1;
		return;
	}
	for (int share = 0; share < SHARE_COUNT; share++) {
		budget->shares[share] = MAX(budget->shares[share], 0) / whole_s;
		budget->excused_shares[share] /= whole_s;
	}
	for (int excuse = 0; excuse < EXCUSE_COUNT; excuse++)
		budget->excused[excuse] /= whole_s;
}

struct budget *budget_of(const struct profile *profile)
{
	struct budget *budget =
		g_malloc0(sizeof(*budget) + profile->runs->len * sizeof(*budget->runs));

	budget->is_allocated = profile->allocation.cpus > 0;
	budget->cpus_per_core = holdings_cpus_per_core(profile);
	budget->run_count = profile->runs->len;
	for (unsigned i = 0; i < budget->run_count; i++) {
		struct run_budget *run = &budget->runs[i];

		run->workload = workload_of(profile->runs->pdata[i]);
		run->time = run_time_of(profile->runs->pdata[i], run->workload);
		if (budget->is_allocated)
			continue;
		fit_into(run, run->time.busy_cpus * run->time.length_s);
		run->threadless_core_s = 0;
	}
	if (budget->is_allocated)
		divide_allocation(budget, profile);
	for (unsigned i = 0; i < budget->run_count; i++)
		for (int share = 0; share < SHARE_COUNT; share++)
			budget->shares[share] += budget->runs[i].core_s[share];
	if (budget->is_allocated)
		explain_gaps(budget, profile);
	turn_into_shares(budget);
	budget->core_s = budget->is_allocated ? profile->allocation.core_s : budget->divided_core_s;
	return budget;
}

void budget_free(struct budget *budget)
{
	for (unsigned i = 0; i < budget->run_count; i++)
		workload_free(budget->runs[i].workload);
	g_free(budget);
}
