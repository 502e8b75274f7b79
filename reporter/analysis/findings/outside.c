/* The rule for the kind outside_mpi: the job holds its CPUs for long while no MPI program runs. */
#include "reporter/analysis/findings/analysis.h"

static const char *describe_longest_gap(struct analysis *analysis)
{
	const struct gaps *gaps = &analysis->budget->gaps;
	unsigned runs = analysis->profile->runs->len;

	if (gaps->between_s > MAX(gaps->before_s, gaps->after_s))
		return analysis_printf(analysis, "between its %u runs", runs);
	if (gaps->before_s >= gaps->after_s)
		return runs > 1 ? "before its first run" : "before MPI_Init";
	return runs > 1 ? "after its last run" : "after MPI_Finalize";
}

static const char *describe_step(struct analysis *analysis, double outside_s)
{
	const struct allocation *allocation = &analysis->profile->allocation;

	if (!allocation->other_step ||
	    allocation->other_step_s < OUTSIDE_STEP_MIN_SHARE * outside_s)
		return "No step of its own took that time, so look at the job's script, and at "
		       "what "
		       "the program does outside MPI.";
	return analysis_printf(
		analysis, "Step %s (%s) took %s, and no MPI program was seen in it.",
		printable(analysis->out, allocation->other_step),
		keep(analysis->out, format_head(allocation->other_step_name ?: "", LOCATION_WIDTH)),
		seconds(analysis->out, allocation->other_step_s));
}

/* A job of one core cannot hold fewer, and one that hangs in MPI_Init is stuck. */
void find_outside_mpi(struct analysis *analysis)
{
	const struct profile *profile = analysis->profile;
	const struct budget *budget = analysis->budget;
	double outside_s = gaps_total_s(budget->gaps);

	if (profile->runs->len == 0 || profile->ranks_in_init ||
	    profile->allocation.cpus <= budget->cpus_per_core ||
	    budget->gaps_core_s <= MIN_BUDGET_SHARE * budget->divided_core_s)
		return;
	add_core_finding(
		analysis, budget->gaps_core_s, NULL, NULL,
		analysis_printf(analysis,
				"The job held %s on %s for %s while no MPI program ran, most of it "
				"%s. %s",
				counted(analysis->out, profile->allocation.cpus, "CPU"),
				counted(analysis->out, profile->allocation.nodes, "node"),
				seconds(analysis->out, outside_s), describe_longest_gap(analysis),
				describe_step(analysis, outside_s)),
		"Move serial work, such as meshing, copying or post-processing, to a job of its "
		"own "
		"with sbatch --ntasks=1, and chain the jobs with --dependency=afterok:JOBID.");
}
