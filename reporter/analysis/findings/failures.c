/* The rules for what keeps a job from its result: failed and memory_imbalance. Neither has a loss
 * of core time, since nothing tells how much of the job's work was saved. */
#include <signal.h>

#include "reporter/analysis/findings/analysis.h"
#include "reporter/analysis/rank_states.h"

#define MIB (1024.0 * 1024.0)

static bool has_state(const struct profile *profile, const char *state)
{
	return g_strcmp0(profile->ending.state, state) == 0;
}

static double memory_on_host_bytes(const struct run *run, const char *host)
{
	double bytes = 0;

	array_for_each(const struct rank, rank, run->ranks)
		bytes += rank->host == host ? (double)rank->usage.peak_memory_bytes : 0;
	return bytes;
}

/* Returns the job's memory limit on the node of RANK, or 0 if it is unknown. */
static uint64_t memory_limit_bytes(const struct analysis *analysis, const struct rank *rank)
{
	const struct node_allocation *node = holdings_find_node(analysis->profile, rank->host);

	return node ? node->memory_bytes : 0;
}

static const char *more_memory(struct analysis *analysis, uint64_t limit_bytes)
{
	return limit_bytes ? analysis_printf(analysis, "--mem=%.0fM",
					     ceil(ADVISED_HEADROOM * (double)limit_bytes / MIB))
			   : "--mem";
}

static int compare_sizes(const void *a, const void *b)
{
	return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* Returns the median peak of the ranks other than the largest, or 0 if none is known. */
static uint64_t usual_memory_bytes(const struct run *run)
{
	g_autoptr(GArray) peaks = array_new(uint64_t);

	array_for_each(const struct rank, rank, run->ranks)
		if (rank->usage.peak_memory_bytes)
			g_array_append_val(peaks, rank->usage.peak_memory_bytes);
	g_array_sort(peaks, compare_sizes);
	return peaks->len > 1 ? g_array_index(peaks, uint64_t, (peaks->len - 1) / 2) : 0;
}

void find_memory_imbalance(struct analysis *analysis)
{
	const struct rank *largest = run_rank_with_most_memory(analysis->run);
	uint64_t limit_bytes = memory_limit_bytes(analysis, largest);
	double used_bytes = memory_on_host_bytes(analysis->run, largest->host);
	g_autoptr(GArray) ranges = ranges_new();
	uint64_t usual_bytes;

	if (!limit_bytes || (used_bytes < MEMORY_NEAR_LIMIT_SHARE * (double)limit_bytes &&
			     !has_state(analysis->profile, "OUT_OF_MEMORY")))
		return;
	usual_bytes = usual_memory_bytes(analysis->run);
	if (!usual_bytes ||
	    largest->usage.peak_memory_bytes / MEMORY_IMBALANCE_FACTOR < usual_bytes)
		return;
	ranges_append(ranges, largest->rank, largest->rank);
	add_finding(
		analysis, 0, NULL, ranges,
		analysis_printf(analysis,
				"Rank %u used %s of memory, and the usual rank %s. The ranks on "
				"%s used %s of the %s that the job may use there.",
				largest->rank,
				byte_size(analysis->out, largest->usage.peak_memory_bytes),
				byte_size(analysis->out, usual_bytes),
				printable(analysis->out, largest->host),
				describe_share(analysis, used_bytes / (double)limit_bytes),
				byte_size(analysis->out, limit_bytes)),
		analysis_printf(analysis,
				"Spread what that rank holds, which is often a whole mesh or the "
				"gathered results. More nodes will not shrink it. Until then, "
				"leave room with sbatch %s.",
				more_memory(analysis, limit_bytes)));
}

/* Slurm and the launchers end the remaining ranks with these signals. */
static bool is_sent_from_outside(uint32_t signal)
{
	return signal == SIGKILL || signal == SIGTERM || signal == SIGINT;
}

/* The signs that a rank is the cause of a failure, and not its victim, from weak to strong. */
enum guilt {
	GUILT_NONE,
	GUILT_EXIT_CODE,
	GUILT_ENDED_EARLY,
	GUILT_CRASHED,
	GUILT_ABORTED
};

static bool has_aborted(const struct rank *rank)
{
	const struct current_call *call = &rank->current_call;

	return call->is_inside && call->name && function_traits(call->name)->aborts;
}

static enum guilt guilt_of(const struct rank *rank, const GArray *ended_early)
{
	if (has_aborted(rank))
		return GUILT_ABORTED;
	if (rank->signal && !is_sent_from_outside(rank->signal))
		return GUILT_CRASHED;
	if (ended_early && ranges_contain(ended_early, rank->rank))
		return GUILT_ENDED_EARLY;
	return rank->exit_code ? GUILT_EXIT_CODE : GUILT_NONE;
}

/* Returns the rank of RUN that has most likely failed first, or NULL. */
static const struct rank *failed_rank_of(const struct run *run)
{
	g_auto(rank_states_t) states = rank_states_of(run);
	const struct rank_group *first = states.groups->len ? states.groups->pdata[0] : NULL;
	const GArray *ended_early = first && first->ended_early ? first->ranges : NULL;
	const struct rank *found = NULL;
	enum guilt most_guilt = GUILT_NONE;

	array_for_each(const struct rank, rank, run->ranks) {
		enum guilt guilt = guilt_of(rank, ended_early);

		if (run->stall.was_cancelled && guilt == GUILT_EXIT_CODE)
			continue;
		if (guilt > most_guilt ||
		    (found && guilt == most_guilt && rank_wall_s(rank) < rank_wall_s(found))) {
			found = rank;
			most_guilt = guilt;
		}
	}
	return found;
}

static const char *describe_status(struct analysis *analysis, uint32_t exit_code, uint32_t signal)
{
	if (signal)
		return analysis_printf(analysis, "was killed by signal %u (%s)", signal,
				       g_strsignal((int)signal));
	/* A shell and Open MPI's mpirun pass a signal on in this way. */
	if (exit_code > 128 && exit_code < 128 + 32)
		return analysis_printf(
			analysis,
			"ended with exit code %u, which usually stands for signal %u (%s)",
			exit_code, exit_code - 128, g_strsignal((int)exit_code - 128));
	return analysis_printf(analysis, "ended with exit code %u", exit_code);
}

static const char *describe_rank_failure(struct analysis *analysis, const struct rank *rank)
{
	const struct current_call *call = &rank->current_call;
	const char *how = rank->signal || rank->exit_code
				  ? describe_status(analysis, rank->exit_code, rank->signal)
				  : "ended before the others";

	if (has_aborted(rank))
		return analysis_printf(analysis, "Rank %u on %s called %s.", rank->rank,
				       printable(analysis->out, rank->host),
				       describe_call(analysis, call->name, &call->location));
	return analysis_printf(analysis, "Rank %u on %s %s%s%s.", rank->rank,
			       printable(analysis->out, rank->host), how,
			       !call->name	 ? ""
			       : call->is_inside ? ", in "
						 : ", after ",
			       call->name ? describe_call(analysis, call->name, &call->location)
					  : "");
}

/* Returns an empty string unless the job, its step or the command has a bad status. */
static const char *describe_ending(struct analysis *analysis)
{
	const struct profile *profile = analysis->profile;
	const struct ending *ending = &profile->ending;

	if (!ending->exit_code && !ending->signal)
		return has_state(profile, "FAILED") ? "The job has failed." : "";
	return analysis_printf(analysis, "%s %s.",
			       ending->step
				       ? analysis_printf(analysis, "Step %s",
							 printable(analysis->out, ending->step))
			       : profile->cluster ? "The job"
						  : "The command",
			       describe_status(analysis, ending->exit_code, ending->signal));
}

static void report_time_limit(struct analysis *analysis)
{
	double limit_s = analysis->profile->ending.time_limit_s;

	add_core_finding(
		analysis, 0, NULL, NULL,
		analysis_printf(analysis, "Slurm ended the job at its time limit%s%s.",
				limit_s > 0 ? " of " : "",
				limit_s > 0 ? keep(analysis->out, format_duration(limit_s)) : ""),
		analysis_printf(
			analysis,
			"Unless it was stuck, give it longer, with sbatch --time%s%s, or have "
			"it write a checkpoint in time, on --signal=USR1@300.",
			limit_s > 0 ? "=" : "",
			limit_s > 0
				? keep(analysis->out,
				       format_duration(60 * ceil(ADVISED_HEADROOM * limit_s / 60)))
				: ""));
}

/* RUN is the one that has not finished, or NULL. */
static void report_out_of_memory(struct analysis *analysis, const struct run *run)
{
	const struct rank *largest = run ? run_rank_with_most_memory(run) : NULL;
	uint64_t limit_bytes = largest ? memory_limit_bytes(analysis, largest) : 0;
	g_autoptr(GArray) ranges = NULL;
	const char *peak = "";

	if (limit_bytes && largest->usage.peak_memory_bytes) {
		ranges = ranges_new();
		ranges_append(ranges, largest->rank, largest->rank);
		peak = analysis_printf(
			analysis,
			" Shortly before, rank %u had the most, %s. The job may use %s "
			"on %s.",
			largest->rank, byte_size(analysis->out, largest->usage.peak_memory_bytes),
			byte_size(analysis->out, limit_bytes),
			printable(analysis->out, largest->host));
	}
	add_core_finding(analysis, 0, NULL, ranges,
			 analysis_printf(analysis, "The job ran out of memory.%s", peak),
			 analysis_printf(analysis,
					 "Ask for more on each node, with sbatch %s, or spread the "
					 "problem over more nodes.",
					 more_memory(analysis, limit_bytes)));
}

/* RANK is the one that has failed first, or NULL if none is known. */
static void report_failure(struct analysis *analysis, const struct rank *rank)
{
	bool has_status = rank && (rank->signal || rank->exit_code);
	const char *ending = has_status ? "" : describe_ending(analysis);
	g_autoptr(GArray) ranges = rank ? ranges_new() : NULL;

	if (rank)
		ranges_append(ranges, rank->rank, rank->rank);
	add_core_finding(
		analysis, 0, NULL, ranges,
		analysis_printf(analysis, "%s%s%s",
				rank ? describe_rank_failure(analysis, rank) : "",
				rank && ending[0] ? " " : "", ending),
		rank ? "Read that rank's last output; srun --label marks each line with its rank. "
		       "After a signal, ulimit -c unlimited gives a core file for a debugger."
		     : "Read the end of the job's output, where the cause should be.");
}

/* Returns the index of the first run in which a rank has failed, and sets RANK to that. If there is
 * none, it returns the index of the last unfinished run, or FINDING_OF_NO_RUN. */
static unsigned find_failed_run(const struct profile *profile, const struct rank **rank)
{
	unsigned unfinished = FINDING_OF_NO_RUN;

	for (unsigned i = 0; i < profile->runs->len; i++) {
		*rank = failed_rank_of(profile->runs->pdata[i]);
		if (*rank)
			return i;
		unfinished = run_unfinished_ranks(profile->runs->pdata[i]) ? i : unfinished;
	}
	return unfinished;
}

/* A job that a person or the scheduler has stopped has not failed, whatever its ranks did then. */
static bool was_stopped(const struct profile *profile)
{
	return profile->ending.state && !profile->ending.step && !has_state(profile, "FAILED") &&
	       !has_state(profile, "COMPLETED");
}

static bool has_ended_with_mpi(const struct profile *profile)
{
	return profile_state(profile) != PROFILE_RUNNING &&
	       (profile->runs->len || profile->ranks_in_init);
}

void find_fatal_fault(struct analysis *analysis)
{
	const struct profile *profile = analysis->profile;
	const struct rank *rank = NULL;
	unsigned index = find_failed_run(profile, &rank);

	if (!has_ended_with_mpi(profile))
		return;
	analysis->run_index = index;
	if (has_state(profile, "OUT_OF_MEMORY"))
		report_out_of_memory(
			analysis, index == FINDING_OF_NO_RUN ? NULL : profile->runs->pdata[index]);
	else if (has_state(profile, "NODE_FAIL"))
		add_core_finding(analysis, 0, NULL, NULL, "A node of the job has failed.",
				 "Run it again. With sbatch --requeue, Slurm does that by itself.");
	else if (rank && (!was_stopped(profile) || guilt_of(rank, NULL) >= GUILT_CRASHED))
		report_failure(analysis, rank);
	analysis->run_index = FINDING_OF_NO_RUN;
}

/* The bad status then follows from the cancellation, and the finding `stuck` gives the reason. */
static bool has_cancelled_run(const struct profile *profile)
{
	pointers_for_each(const struct run, run, profile->runs)
		if (run->stall.was_cancelled)
			return true;
	return false;
}

void find_bad_ending(struct analysis *analysis)
{
	if (!has_ended_with_mpi(analysis->profile))
		return;
	if (has_state(analysis->profile, "TIMEOUT"))
		report_time_limit(analysis);
	else if (!was_stopped(analysis->profile) && !has_cancelled_run(analysis->profile) &&
		 describe_ending(analysis)[0])
		report_failure(analysis, NULL);
}
