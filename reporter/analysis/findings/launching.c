/* Faults in how the ranks were started: binding and singletons. */
#include <math.h>

#include "reporter/analysis/findings/analysis.h"

/* The ranks of one host that may use the same CPUs. */
struct crowd {
	const struct rank *first;
	GArray *ranges;
	double threads;
};

static void crowd_free(void *crowd)
{
	g_array_unref(((struct crowd *)crowd)->ranges);
	g_free(crowd);
}

/* Those of a whole host have no list in their key. */
static struct crowd *crowd_of(GHashTable *crowds, const struct rank *rank, const char *cpu_list)
{
	g_autofree char *key = g_strdup_printf("%p %p", (void *)rank->host, (void *)cpu_list);
	struct crowd *crowd = g_hash_table_lookup(crowds, key);

	if (!crowd) {
		crowd = g_new(struct crowd, 1);
		*crowd = (struct crowd){rank, ranges_new(), 0};
		g_hash_table_insert(crowds, g_steal_pointer(&key), crowd);
	}
	return crowd;
}

static void join(struct crowd *crowd, const struct rank *rank)
{
	ranges_append(crowd->ranges, rank->rank, rank->rank);
	crowd->threads += MAX(rank->binding.threads, 1);
}

static bool is_known(const struct binding *binding)
{
	return binding->cpu_list && binding->cpus && binding->host_cpus;
}

static void report_crowd(struct analysis *analysis, const struct crowd *crowd, double lost_share)
{
	const struct binding *binding = &crowd->first->binding;
	bool has_threads = binding->threads > 1;

	add_finding(analysis, "binding", lost_share * analysis->span_s,
		    phrase(analysis, "On %s, %s%s must share %s (%s), of the %u that the node has.",
			   keep(analysis->out, format_printable(crowd->first->host)),
			   has_threads
				   ? phrase(analysis, "the %.0f OpenMP threads of ", crowd->threads)
				   : "",
			   phrase_of_ranks(analysis, crowd->ranges),
			   counted(analysis->out, binding->cpus, "CPU"),
			   keep(analysis->out, format_head(binding->cpu_list, LOCATION_WIDTH)),
			   binding->host_cpus),
		    has_threads ? phrase(analysis,
					 "Give each rank a CPU for each thread: srun "
					 "--cpus-per-task=%u, or mpirun --map-by slot:PE=%u.",
					 binding->threads, binding->threads)
				: "Give each rank a CPU of its own: ask Slurm for as many tasks "
				  "as you start, and check --cpu-bind, mpirun's --bind-to and any "
				  "taskset. srun --cpu-bind=verbose shows the masks.")
		->ranges = g_array_ref(crowd->ranges);
}

/* No binding could do better than to fill all of a host's CPUs evenly. */
void find_binding(struct analysis *analysis)
{
	const struct run *run = analysis->run;
	g_autoptr(GHashTable) crowds =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, crowd_free);
	const struct crowd *worst = NULL;
	double worst_share = 0;

	for (unsigned i = 0; i < run->ranks->len; i++) {
		const struct rank *rank = run_rank(run, i);

		join(crowd_of(crowds, rank, NULL), rank);
		if (is_known(&rank->binding))
			join(crowd_of(crowds, rank, rank->binding.cpu_list), rank);
	}
	for (unsigned i = 0; i < run->ranks->len; i++) {
		const struct binding *binding = &run_rank(run, i)->binding;
		const struct crowd *crowd = crowd_of(crowds, run_rank(run, i), binding->cpu_list);
		const struct crowd *host = crowd_of(crowds, run_rank(run, i), NULL);
		double share = is_known(binding) ? 1 - ceil(host->threads / binding->host_cpus) *
								   binding->cpus / crowd->threads
						 : 0;

		if (share > worst_share) {
			worst = crowd;
			worst_share = share;
		}
	}
	if (worst && loss_is_notable(analysis, worst_share * analysis->span_s))
		report_crowd(analysis, worst, worst_share);
}

void find_singletons(struct analysis *analysis, unsigned twins)
{
	const struct run *run = analysis->run;

	if (run->launched < 2 || twins < 2)
		return;
	add_finding(analysis, "singletons", analysis->span_s * (1 - 1.0 / run->launched),
		    phrase(analysis,
			   "%u tasks of %s were started together, but each became rank 0 of a "
			   "world of its own, so each did the whole work alone.",
			   run->launched,
			   keep(analysis->out, format_head(run->program, LOCATION_WIDTH))),
		    phrase(analysis,
			   "The launcher does not suit %s. Use srun --mpi=%s, or that MPI's own "
			   "mpirun; srun --mpi=list shows what the site has.",
			   keep(analysis->out, format_head(run->mpi, LOCATION_WIDTH)),
			   g_str_has_prefix(run->mpi, "Open MPI") ? "pmix" : "pmi2"));
}
