#include "reporter/analysis/thread_time.h"

#include "reporter/analysis/efficiency.h"

/* The kernel's counters go on while the profile is paused. If that is for over this share of a
 * rank's time, they no longer tell what it did outside MPI. */
#define MAX_PAUSED_SHARE 0.01
/* Threads that have ended unseen are inferred from their CPU time, if it is over this many CPUs'.
 */
#define MIN_UNSEEN_THREAD_CPUS 0.05
/* A call that had lasted this long when its rank was killed was waiting for another rank. */
#define MIN_STALLED_CALL_S 0.5

static bool knows_threads(const struct rank *rank)
{
	return !isnan(rank->usage.cpu_s + rank->usage.starved_s + rank->usage.main_cpu_s +
		      rank->usage.main_starved_s);
}

/* The kernel does not say when a thread was starved, so it is taken to be evenly so. */
struct rank_time rank_time_of(const struct rank *rank)
{
	const struct usage *usage = &rank->usage;
	double all_s = rank_running_s(rank);
	double work_s = all_s - rank->mpi_s;
	double scale = usage->covered_s > 0 ? all_s / usage->covered_s : 1;
	double ready_s = usage->main_cpu_s + usage->main_starved_s;
	struct rank_time time = {.unknown_s = work_s, .threads = 1};

	if (!knows_threads(rank) || all_s <= 0)
		return time;
	time.starved_share = ready_s > 0 ? usage->main_starved_s / ready_s : 0;
	time.others_cpu_s = scale * MAX(usage->cpu_s - usage->main_cpu_s, 0);
	time.others_starved_s = scale * MAX(usage->starved_s - usage->main_starved_s, 0);
	time.threads =
		MAX(usage->threads, 1 + ceil((time.others_cpu_s + time.others_starved_s) / all_s -
					     MIN_UNSEEN_THREAD_CPUS));
	if (rank->paused_s > MAX_PAUSED_SHARE * all_s)
		return time;
	if (isnan(usage->file_s + usage->asleep_s)) {
		time.unknown_s = CLAMP(all_s - scale * ready_s, 0, work_s);
	} else {
		time.unknown_s = 0;
		time.file_s = MIN(usage->file_s, work_s);
		time.asleep_s = MIN(usage->asleep_s, work_s - time.file_s);
	}
	ready_s = work_s - time.unknown_s - time.file_s - time.asleep_s;
	time.starved_s = ready_s * time.starved_share;
	time.computing_s = ready_s - time.starved_s;
	return time;
}

static void add_rank(struct run_time *sum, const struct run *run, const struct rank *rank)
{
	struct rank_time time = rank_time_of(rank);
	double all_s = rank_running_s(rank);
	double others_s = time.others_cpu_s + time.others_starved_s;
	/* Nothing tells whether the other threads' calls were waiting or transfer. */
	double others_mpi_s = MIN(rank->other_threads_s, time.others_cpu_s);
	/* While the main thread sleeps, the others can use its CPU. */
	double lent_s = MIN(time.asleep_s, time.others_cpu_s);

	/* Calls that have bypassed us would pass for computing. */
	sum->seconds[run->caveats & CAVEAT_UNSEEN_CALLS ? SHARE_UNKNOWN : SHARE_COMPUTING] +=
		time.computing_s + time.others_cpu_s - others_mpi_s;
	sum->seconds[SHARE_FILES] += time.file_s;
	sum->seconds[SHARE_ASLEEP] += time.asleep_s - lent_s;
	sum->seconds[SHARE_STARVED] += time.starved_s + time.others_starved_s;
	sum->seconds[SHARE_UNKNOWN] += time.unknown_s + others_mpi_s;
	/* A rank that is done early waits in MPI_Finalize. One that has died leaves its CPU idle.
	 */
	if (rank->finalized || rank->is_lower_bound)
		sum->seconds[rank->finalized ? SHARE_WAITING : SHARE_UNKNOWN] +=
			sum->length_s - all_s;
	sum->threads += time.threads;
	sum->busy_cpus +=
		run->has_openmp || all_s <= 0 ? time.threads : 1 + (others_s - lent_s) / all_s;
	sum->idle_threads_s +=
		MAX((time.threads - 1) * (time.computing_s + time.starved_s) - others_s, 0);
	sum->unmeasured_share += knows_threads(rank) ? 0 : 1.0 / run->size;
}

static double mpi_file_s(const struct run *run)
{
	double sum_s = 0;

	pointers_for_each(const struct call_site, site, run->sites)
		sum_s += function_class(site->name) == CALL_FILE ? site_main_thread_s(site) : 0;
	return sum_s;
}

static double stalled_s(const struct rank *rank)
{
	const struct current_call *call = &rank->current_call;

	if (rank->finalized || !call->is_inside || call->is_of_other_thread || !call->name ||
	    function_class(call->name) == CALL_FILE)
		return 0;
	return call->seconds >= MIN_STALLED_CALL_S ? MIN(call->seconds, rank->mpi_s) : 0;
}

/* A rank that has no CPU holds a transfer up, so that time counts as starved. A rank that is
 * waiting anyway loses nothing by it. */
static void add_mpi_time(struct run_time *sum, const struct run *run,
			 const struct workload *workload)
{
	struct time_sums sums = time_sums_of_run(run);
	double mpi_s = 0, starved_s = 0, stall_s = 0;
	double file_s, waiting_s, transfer_s;

	array_for_each(const struct rank, rank, run->ranks) {
		mpi_s += rank->mpi_s;
		starved_s += rank->mpi_s * rank_time_of(rank).starved_share;
		stall_s += stalled_s(rank);
	}
	if (mpi_s <= 0)
		return;
	file_s = CLAMP(mpi_file_s(run), 0, mpi_s);
	waiting_s = MAX(workload ? workload_waiting_s(workload) : sums.wait_s, stall_s);
	waiting_s = MIN(waiting_s, mpi_s - file_s);
	transfer_s = mpi_s - file_s - waiting_s;
	sum->seconds[SHARE_FILES] += file_s;
	sum->seconds[SHARE_WAITING] += waiting_s;
	sum->seconds[SHARE_STARVED] += transfer_s * starved_s / mpi_s;
	sum->seconds[SHARE_TRANSFER] += transfer_s * (1 - starved_s / mpi_s);
}

struct run_time run_time_of(const struct run *run, const struct workload *workload)
{
	double missing = run->size - run->ranks->len;
	struct run_time sum = {time_sums_of_run(run).duration_s, .threads = missing,
			       .busy_cpus = missing, .unmeasured_share = missing / run->size};
	bool knows_any = false;

	array_for_each(const struct rank, rank, run->ranks) {
		sum.length_s = MAX(sum.length_s, rank_running_s(rank));
		knows_any |= knows_threads(rank);
	}
	sum.seconds[SHARE_UNKNOWN] = missing * sum.length_s;
	array_for_each(const struct rank, rank, run->ranks)
		add_rank(&sum, run, rank);
	add_mpi_time(&sum, run, workload);
	/* Without the kernel's counters, there are only the CPUs that the ranks were allowed. */
	if (!knows_any)
		sum.busy_cpus = MAX(run->cpus + missing, run->size);
	return sum;
}
