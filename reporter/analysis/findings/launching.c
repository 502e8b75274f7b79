/* The rules for faults in how the ranks were started: binding and singletons. */
#include <math.h>

#include "reporter/analysis/findings/analysis.h"

/* The ranks of one host that have the same CPU mask, or all the ranks of a host. */
struct cpu_group {
	/* Both are interned. A NULL list stands for the whole host. */
	const char *host, *cpu_list;
	const struct rank *first;
	double threads; /* of all those ranks, and at least one for each */
};

static unsigned hash_group(const void *data)
{
	const struct cpu_group *group = data;

	return 31 * g_direct_hash(group->host) ^ g_direct_hash(group->cpu_list) * 2654435761U;
}

static gboolean is_same_group(const void *a, const void *b)
{
	const struct cpu_group *first = a, *second = b;

	return first->host == second->host && first->cpu_list == second->cpu_list;
}

/* Returns the group of CPU_LIST on the host of RANK, and makes it if it is new. */
static struct cpu_group *group_of(GHashTable *groups, const struct rank *rank, const char *cpu_list)
{
	struct cpu_group wanted = {rank->host, cpu_list, rank, 0};
	struct cpu_group *group = g_hash_table_lookup(groups, &wanted);

	if (!group) {
		group = g_new(struct cpu_group, 1);
		*group = wanted;
		g_hash_table_add(groups, group);
	}
	return group;
}

static void add_rank(struct cpu_group *group, const struct rank *rank)
{
	group->threads += MAX(rank->binding.threads, 1);
}

static bool is_known(const struct binding *binding)
{
	return binding->cpu_list && binding->cpus && binding->host_cpus;
}

/* Returns the share of its time that RANK loses to the threads which have its CPUs too. No binding
 * could do better than to fill the job's CPUs on the host evenly, so only the excess over that
 * counts. */
static double lost_share(const struct analysis *analysis, GHashTable *groups,
			 const struct rank *rank)
{
	const struct binding *binding = &rank->binding;
	double host_threads = group_of(groups, rank, NULL)->threads;
	double threads = group_of(groups, rank, binding->cpu_list)->threads;

	return 1 - ceil(host_threads / usable_cpus(analysis, rank)) * binding->cpus / threads;
}

static GArray *ranks_of(const struct run *run, const struct cpu_group *group)
{
	GArray *ranges = ranges_new();

	array_for_each(const struct rank, rank, run->ranks)
		if (is_known(&rank->binding) && rank->host == group->host &&
		    rank->binding.cpu_list == group->cpu_list)
			ranges_append(ranges, rank->rank, rank->rank);
	return ranges;
}

/* Returns the share of their work for which the ranks in RANGES wanted a CPU, and did not sleep. */
static double busy_share(const struct analysis *analysis, const GArray *ranges)
{
	double busy_s = 0, all_s = 0;

	array_for_each(const struct rank, rank, analysis->run->ranks) {
		struct rank_time time = rank_time_of(rank);
		double awake_s = time.computing_s + time.file_s + time.starved_s + time.unknown_s;

		if (ranges_contain(ranges, rank->rank)) {
			busy_s += awake_s;
			all_s += awake_s + time.asleep_s;
		}
	}
	return all_s > 0 ? busy_s / all_s : 1;
}

/* Ranks that mostly sleep would lose IF_BUSY_S only if they computed. Their masks are worth telling
 * of all the same. */
static void report_binding(struct analysis *analysis, const struct cpu_group *group,
			   double if_busy_s)
{
	const struct binding *binding = &group->first->binding;
	bool has_threads = binding->threads > 1;
	g_autoptr(GArray) ranges = ranks_of(analysis->run, group);
	double lost_s = if_busy_s * busy_share(analysis, ranges);

	if (loss_is_notable(analysis, lost_s))
		claim_starvation(analysis, lost_s);
	else
		lost_s = 0;
	add_finding(
		analysis, lost_s, NULL, ranges,
		analysis_printf(
			analysis, "On %s, %s%s must share %s (%s), of the %u that the node has.%s",
			keep(analysis->out, format_printable(group->first->host)),
			has_threads ? analysis_printf(analysis, "the %.0f OpenMP threads of ",
						      group->threads)
				    : "",
			describe_ranks(analysis, ranges),
			counted(analysis->out, binding->cpus, "CPU"),
			keep(analysis->out, format_head(binding->cpu_list, LOCATION_WIDTH)),
			binding->host_cpus,
			lost_s > 0 ? ""
				   : " That has cost little in this run, since they mostly slept."),
		has_threads ? analysis_printf(analysis,
					      "Give each rank a CPU for each thread: srun "
					      "--cpus-per-task=%u, or mpirun --map-by slot:PE=%u.",
					      binding->threads, binding->threads)
			    : "Give each rank a CPU of its own: ask Slurm for as many tasks "
			      "as you start, and check --cpu-bind, mpirun's --bind-to and any "
			      "taskset. srun --cpu-bind=verbose shows the masks.");
	findings_at(analysis->findings, analysis->findings->len - 1)->weight_core_s =
		if_busy_s * charged_cpus(analysis);
}

/* The group that loses most is reported, since the rest of the run has to wait for it. */
void find_binding(struct analysis *analysis)
{
	const struct run *run = analysis->run;
	g_autoptr(GHashTable) groups =
		g_hash_table_new_full(hash_group, is_same_group, g_free, NULL);
	const struct cpu_group *worst = NULL;
	double worst_share = 0;

	array_for_each(const struct rank, rank, run->ranks) {
		add_rank(group_of(groups, rank, NULL), rank);
		if (is_known(&rank->binding))
			add_rank(group_of(groups, rank, rank->binding.cpu_list), rank);
	}
	array_for_each(const struct rank, rank, run->ranks) {
		double share = is_known(&rank->binding) ? lost_share(analysis, groups, rank) : 0;

		if (share > worst_share) {
			worst = group_of(groups, rank, rank->binding.cpu_list);
			worst_share = share;
		}
	}
	if (worst && loss_is_notable(analysis, worst_share * analysis->duration_s))
		report_binding(analysis, worst, worst_share * analysis->duration_s);
}

/* Each task does the whole work, where it should have done its share. */
void find_singletons(struct analysis *analysis)
{
	const struct run *run = analysis->run;

	if (run->size != 1 || MIN(run->launched, analysis->identical_runs) < SINGLETONS_MIN_TASKS)
		return;
	add_finding(
		analysis, analysis->duration_s * (1 - 1.0 / run->launched), NULL, NULL,
		analysis_printf(analysis,
				"%u tasks of %s were started together, but each became rank 0 of a "
				"world of its own, so each did the whole work alone.",
				run->launched,
				keep(analysis->out, format_head(run->program, LOCATION_WIDTH))),
		analysis_printf(
			analysis,
			"The launcher does not suit %s. Use srun --mpi=%s, or that MPI's own "
			"mpirun; srun --mpi=list shows what the site has.",
			keep(analysis->out, format_head(run->mpi, LOCATION_WIDTH)),
			g_str_has_prefix(run->mpi, "Open MPI") ? "pmix" : "pmi2"));
}
