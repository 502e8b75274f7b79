/* The rules for CPUs and threads that do not match: idle_cpus, idle_threads and oversubscribed. */
#include <stdlib.h>

#include "reporter/analysis/findings/analysis.h"

static const char *share_of_run(struct analysis *analysis, double core_s)
{
	const struct run_budget *run = analysis->run_budget;

	return describe_share(analysis, core_s / (run->cpus * run->time.length_s));
}

static unsigned threads_per_rank(const struct analysis *analysis)
{
	return (unsigned)round(analysis->run_budget->time.threads / analysis->run->size);
}

/* The srun of Slurm 22.05 does not take --cpus-per-task over from sbatch. A rank that
 * OpenMP has bound to one of its own CPUs looks the same, but is neither starved nor short of
 * threads. */
static bool lacks_cpus_per_task(const struct run *run)
{
	const struct rank *rank = run_rank(run, 0);

	return rank->step && g_ascii_isdigit(rank->step[0]) && rank->binding.cpus &&
	       rank->binding.cpus < MIN(run->cpus_per_task, rank->binding.host_cpus);
}

static void report_cpus_per_task(struct analysis *analysis, double lost_core_s)
{
	const struct run *run = analysis->run;

	add_core_finding(
		analysis, lost_core_s, NULL, NULL,
		analysis_printf(analysis,
				"The job asked for %u CPUs for each task, but the ranks were bound "
				"to %u each, so the other CPUs stood idle.",
				run->cpus_per_task, run_rank(run, 0)->binding.cpus),
		analysis_printf(analysis,
				"Start the program with srun --cpus-per-task=%u. Some versions of "
				"srun do not inherit that option from sbatch.",
				run->cpus_per_task));
	analysis->inputs &= ~INPUT_STARVATION;
}

static void report_empty_nodes(struct analysis *analysis, double lost_core_s)
{
	uint32_t used = run_host_count(analysis->run);
	uint32_t held = analysis->profile->allocation.nodes;

	add_core_finding(
		analysis, lost_core_s, NULL, NULL,
		analysis_printf(analysis, "The job held %s, but its %s ran on only %u of them.",
				counted(analysis->out, held, "node"),
				counted(analysis->out, analysis->run->size, "rank"), used),
		analysis_printf(analysis,
				"Ask for no more than you use, with sbatch --nodes=%u, or start "
				"ranks on all nodes, with srun --nodes=%u.",
				used, held));
}

static void report_threadless_cpus(struct analysis *analysis, double lost_core_s)
{
	const struct run *run = analysis->run;
	const struct run_budget *budget = analysis->run_budget;
	unsigned threads = threads_per_rank(analysis);
	double cores = budget->cpus / analysis->budget->cpus_per_core;
	const char *evidence = analysis_printf(
		analysis, "%s with %s each held %.0f CPUs, so %s of them had nothing to run.",
		counted(analysis->out, run->size, "rank"),
		counted(analysis->out, threads, "busy thread"), budget->cpus,
		share_of_run(analysis, budget->threadless_core_s));

	if (run->cpus_per_task > threads * analysis->budget->cpus_per_core)
		add_core_finding(
			analysis, lost_core_s, NULL, NULL, evidence,
			analysis_printf(
				analysis,
				"The job asked for %u CPUs for each task. Use sbatch "
				"--cpus-per-task=%u, or, if the program can use more threads, "
				"switch them on and set OMP_NUM_THREADS=%u.",
				run->cpus_per_task, threads, run->cpus_per_task));
	else
		add_core_finding(
			analysis, lost_core_s, NULL, NULL, evidence,
			analysis_printf(
				analysis,
				"Start a rank for each core, with srun --ntasks=%.0f, or ask "
				"for no more than you use, with sbatch --ntasks=%u and "
				"without --exclusive.",
				floor(cores / threads + 0.01), run->size));
}

void find_idle_cpus(struct analysis *analysis)
{
	const struct run_budget *budget = analysis->run_budget;
	double idle_core_s = budget->threadless_core_s + budget->empty_nodes_core_s;
	/* Threads that are crowded onto one CPU leave as many others idle. */
	double crowded_core_s = budget->threadless_core_s + budget->core_s[SHARE_STARVED];

	if (!analysis->budget->is_allocated)
		return;
	if (lacks_cpus_per_task(analysis->run) && core_loss_is_notable(analysis, crowded_core_s))
		report_cpus_per_task(analysis, crowded_core_s + budget->empty_nodes_core_s);
	else if (!core_loss_is_notable(analysis, idle_core_s))
		return;
	else if (budget->empty_nodes_core_s >= budget->threadless_core_s)
		report_empty_nodes(analysis, idle_core_s);
	else
		report_threadless_cpus(analysis, idle_core_s);
}

void find_idle_threads(struct analysis *analysis)
{
	const struct run *run = analysis->run;
	double lost_core_s = analysis->run_budget->idle_threads_core_s;
	double others_s = 0;
	double offered_s;
	unsigned enough;

	if (!core_loss_is_notable(analysis, lost_core_s))
		return;
	array_for_each(const struct rank, rank, run->ranks)
		others_s += rank_time_of(rank).others_cpu_s;
	offered_s = (analysis->run_budget->time.threads - run->size) *
		    analysis->run_budget->time.length_s;
	enough = 1 + (unsigned)(others_s / offered_s * (threads_per_rank(analysis) - 1) + 0.5);
	add_core_finding(
		analysis, lost_core_s, NULL, NULL,
		analysis_printf(
			analysis,
			"Each rank ran about %u threads, but all except its main thread were "
			"busy only %s of the time. Most of the work is done by one thread.",
			threads_per_rank(analysis), describe_share(analysis, others_s / offered_s)),
		analysis_printf(analysis,
				"Use more ranks with fewer threads each: --cpus-per-task=%u and "
				"OMP_NUM_THREADS=%u. With --mpi-profile-opts=sample, the report "
				"shows which functions take the time.",
				enough, enough));
}

/* What a run has on one host. */
struct load {
	GArray *ranges;
	double ranks, threads;
	double cpus; /* that those ranks may use */
};

/* Adds the CPUs in LIST, such as "0-3,8", to the ranges in CPUS. */
static void add_cpu_list(GArray *cpus, const char *list)
{
	for (char *next = (char *)list; next && g_ascii_isdigit(*next); next += *next == ',') {
		struct range range = {.first = (uint32_t)strtoul(next, &next, 10)};

		range.last = *next == '-' ? (uint32_t)strtoul(next + 1, &next, 10) : range.first;
		g_array_append_val(cpus, range);
	}
}

static struct load load_beside(const struct analysis *analysis, const struct rank *one)
{
	g_autoptr(GArray) cpus = ranges_new();
	struct load load = {.ranges = ranges_new()};

	array_for_each(const struct rank, rank, analysis->run->ranks) {
		if (rank->host != one->host)
			continue;
		ranges_append(load.ranges, rank->rank, rank->rank);
		load.ranks++;
		load.threads += rank_time_of(rank).threads;
		add_cpu_list(cpus, rank->binding.cpu_list);
	}
	ranges_tidy(cpus);
	load.cpus = MIN(usable_cpus(analysis, one), (double)ranges_count(cpus) ?: INFINITY);
	return load;
}

static double starved_s(const struct rank *rank)
{
	struct rank_time time = rank_time_of(rank);

	return time.starved_share * (time.computing_s + time.starved_s + rank->mpi_s) +
	       time.others_starved_s;
}

static const char *describe_crowding(struct analysis *analysis, const struct load *load)
{
	const char *cpus = counted(analysis->out, (uint64_t)MIN(load->cpus, UINT32_MAX), "CPU");

	if (load->ranks > load->cpus)
		return analysis_printf(analysis, "%.0f ranks share %s", load->ranks, cpus);
	if (load->threads > load->cpus)
		return analysis_printf(analysis, "the %.0f busy threads of %s share %s",
				       load->threads,
				       counted(analysis->out, (uint64_t)load->ranks, "rank"), cpus);
	return "the run has a CPU for each of its threads, so other processes have taken them";
}

static const char *advise_on_crowding(struct analysis *analysis, const struct load *load)
{
	double threads = floor(load->cpus / load->ranks);

	if (load->ranks > load->cpus)
		return analysis_printf(
			analysis,
			"Start no more ranks on a node than it has CPUs for the job: "
			"--ntasks-per-node=%.0f, without --overcommit or mpirun's "
			"--oversubscribe.",
			load->cpus);
	if (load->threads > load->cpus)
		return analysis_printf(
			analysis,
			"Set OMP_NUM_THREADS=%.0f, and OPENBLAS_NUM_THREADS or MKL_NUM_THREADS "
			"too, "
			"since a BLAS library starts a pool of threads in each rank. Or give the "
			"threads CPUs of their own, with --cpus-per-task=%.0f.",
			threads, ceil(load->threads / load->ranks));
	return "Check that the job runs nothing else on those CPUs at the same time. If it does "
	       "not, try sbatch --exclusive, and tell the administrators that the node's CPUs are "
	       "shared.";
}

/* The finding describes the node of the rank that was starved longest. */
void find_oversubscribed(struct analysis *analysis)
{
	const struct rank *worst = run_rank(analysis->run, 0);
	double imbalance_s;
	double saved_s =
		time_saved_without(analysis, offsetof(struct rank_time, starved_s), &imbalance_s);
	double lost_core_s =
		MAX(analysis->run_budget->core_s[SHARE_STARVED], saved_s * charged_cpus(analysis));
	struct load load;

	if (!core_loss_is_notable(analysis, lost_core_s))
		return;
	array_for_each(const struct rank, rank, analysis->run->ranks)
		worst = starved_s(rank) > starved_s(worst) ? rank : worst;
	load = load_beside(analysis, worst);
	add_core_finding(
		analysis, lost_core_s, NULL, load.ranges,
		analysis_printf(
			analysis,
			"Rank %u had no CPU for %s of the time that it was ready to run. On "
			"%s, %s.",
			worst->rank,
			describe_share(analysis, worst->usage.starved_s / (worst->usage.starved_s +
									   worst->usage.cpu_s)),
			printable(analysis->out, worst->host), describe_crowding(analysis, &load)),
		advise_on_crowding(analysis, &load));
	claim_starvation(analysis, imbalance_s);
	g_array_unref(load.ranges);
}
