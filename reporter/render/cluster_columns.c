#include "reporter/render/cluster_columns.h"

#include "reporter/analysis/cluster_stats.h"
#include "reporter/analysis/job_history.h"
#include "reporter/analysis/node_evidence.h"
#include "reporter/analysis/running_job.h"

#define JOB(member) offsetof(struct past_job, member)
#define JOB_LOSS(member) JOB(summary.loss.member)
#define JOB_SHARE(share) JOB(summary.budget[share])
#define BRIEF(member) offsetof(struct brief_job, member)
#define GROUP(member) offsetof(struct group, member)
#define GROUP_LOSS(member) GROUP(loss.member)
#define GROUP_SHARE(share) GROUP(budget[share])
#define GROUP_WASTE(share) GROUP(waste.by_share_core_s[share])

/* The columns of a struct loss. The macro LOSS gives the offsets of its members in a row. */
/* clang-format off */
#define LOSS_COLUMNS(LOSS) \
	{"Lost", "lost_core_hours", COLUMN_CORE_HOURS, LOSS(lost_core_s)}, \
	{"Efficiency", "efficiency", COLUMN_RATIO, LOSS(parallel)}, \
	{"LoadBalance", "load_balance", COLUMN_RATIO, LOSS(load_balance)}, \
	{"Communication", "communication", COLUMN_RATIO, LOSS(communication)}, \
	{"Cause", "cause", COLUMN_TEXT, LOSS(cause)}, \
	{"Measured", "measured_core_hours", COLUMN_CORE_HOURS, LOSS(held_core_s)}, \
	{"LostImbalance", "imbalance_core_hours", COLUMN_CORE_HOURS, LOSS(imbalance_core_s)}, \
	{"LostCommunication", "communication_core_hours", COLUMN_CORE_HOURS, LOSS(communication_core_s)}

/* The columns of a struct waste, and of a budget's shares. The arguments are macros that give offsets. */
#define WASTE_COLUMNS(ROW) \
	{"Wasted", "wasted_core_hours", COLUMN_CORE_HOURS, ROW(waste.core_s)}, \
	{"WastedOn", "wasted_on", COLUMN_NAMED_SHARES, ROW(waste.largest)}
#define BUDGET_COLUMNS(SHARE) \
	{"BudgetComputing", "budget_computing", COLUMN_SHARE, SHARE(SHARE_COMPUTING)}, \
	{"BudgetWaiting", "budget_waiting", COLUMN_SHARE, SHARE(SHARE_WAITING)}, \
	{"BudgetTransfer", "budget_transfer", COLUMN_SHARE, SHARE(SHARE_TRANSFER)}, \
	{"BudgetFiles", "budget_files", COLUMN_SHARE, SHARE(SHARE_FILES)}, \
	{"BudgetAsleep", "budget_asleep", COLUMN_SHARE, SHARE(SHARE_ASLEEP)}, \
	{"BudgetStarved", "budget_starved", COLUMN_SHARE, SHARE(SHARE_STARVED)}, \
	{"BudgetIdleCPUs", "budget_idle_cpus", COLUMN_SHARE, SHARE(SHARE_IDLE_CPUS)}, \
	{"BudgetOutsideRuns", "budget_outside_runs", COLUMN_SHARE, SHARE(SHARE_OUTSIDE_RUNS)}, \
	{"BudgetUnknown", "budget_unknown", COLUMN_SHARE, SHARE(SHARE_UNKNOWN)}
/* clang-format on */

const struct column job_columns[] = {
	{"JobID", "id", COLUMN_TEXT, JOB(id)},
	{"JobName", "name", COLUMN_TEXT, JOB(name)},
	{"Cluster", "cluster", COLUMN_TEXT, JOB(cluster)},
	{"User", "user", COLUMN_TEXT, JOB(user)},
	{"Account", "account", COLUMN_TEXT, JOB(account)},
	{"Partition", "partition", COLUMN_TEXT, JOB(partition)},
	{"State", "state", COLUMN_TEXT, JOB(state)},
	{"Start", "start_time", COLUMN_TIME, JOB(start_unix_s)},
	{"End", "end_time", COLUMN_TIME, JOB(end_unix_s)},
	{"Elapsed", "elapsed_seconds", COLUMN_DURATION, JOB(elapsed_s)},
	{"NNodes", "nodes", COLUMN_COUNT, JOB(nodes)},
	{"NCPUS", "cpus", COLUMN_COUNT, JOB(cpus)},
	{"CoreHours", "core_hours", COLUMN_CORE_HOURS, JOB(core_s)},
	{"Kind", "kind", COLUMN_TEXT, JOB(kind_name)},
	{"Notes", "notes", COLUMN_TEXT, JOB(notes)},
	{"Program", "program", COLUMN_TEXT, JOB(summary.program)},
	{"Library", "library", COLUMN_TEXT, JOB(summary.library)},
	{"Ranks", "ranks", COLUMN_COUNT, JOB(summary.ranks)},
	{"MPI", "mpi_share", COLUMN_SHARE, JOB(summary.mpi_share)},
	{"Waiting", "wait_share", COLUMN_SHARE, JOB(summary.wait_share)},
	LOSS_COLUMNS(JOB_LOSS),
	{"Finding", "finding", COLUMN_TEXT, JOB(summary.finding)},
	{"Calls", "calls", COLUMN_NAMED_SHARES, JOB(summary.calls)},
	WASTE_COLUMNS(JOB),
	BUDGET_COLUMNS(JOB_SHARE),
	{0},
};

const struct column brief_job_columns[] = {
	{"JobID", "id", COLUMN_TEXT, BRIEF(id)},
	{"JobName", "name", COLUMN_TEXT, BRIEF(name)},
	{"Cluster", "cluster", COLUMN_TEXT, BRIEF(cluster)},
	{"User", "user", COLUMN_TEXT, BRIEF(user)},
	{"Elapsed", "elapsed_seconds", COLUMN_DURATION, BRIEF(elapsed_s)},
	{"NCPUS", "cpus", COLUMN_COUNT, BRIEF(cpus)},
	{"Notes", "notes", COLUMN_TEXT, BRIEF(notes)},
	{"Program", "program", COLUMN_TEXT, BRIEF(program)},
	{"Efficiency", "efficiency", COLUMN_RATIO, BRIEF(efficiency)},
	{"Finding", "finding", COLUMN_TEXT, BRIEF(finding)},
	{"Wasted", "wasted_core_hours", COLUMN_CORE_HOURS, BRIEF(wasted_core_s)},
	{"WastedOn", "wasted_on", COLUMN_NAMED_SHARES, BRIEF(wasted_on)},
	{0},
};

const struct column group_columns[] = {
	{"Name", "name", COLUMN_TEXT, GROUP(name)},
	{"Kind", "kind", COLUMN_TEXT, GROUP(kind_name)},
	{"Jobs", "jobs", COLUMN_COUNT, GROUP(jobs)},
	{"CoreHours", "core_hours", COLUMN_CORE_HOURS, GROUP(core_s)},
	LOSS_COLUMNS(GROUP_LOSS),
	{"Waiting", "wait_share", COLUMN_SHARE, GROUP(wait_share)},
	{"Calls", "calls", COLUMN_NAMED_SHARES, GROUP(calls)},
	{"Libraries", "libraries", COLUMN_NAMED_SHARES, GROUP(libraries)},
	{"Profiled", "profiled_share", COLUMN_SHARE, GROUP(coverage[COVERAGE_PROFILED])},
	{"Partial", "partial_share", COLUMN_SHARE, GROUP(coverage[COVERAGE_PARTIAL])},
	{"NoMPI", "nompi_share", COLUMN_SHARE, GROUP(coverage[COVERAGE_NO_MPI])},
	{"Unprofiled", "unprofiled_share", COLUMN_SHARE, GROUP(coverage[COVERAGE_UNPROFILED])},
	WASTE_COLUMNS(GROUP),
	{"WastedWaiting", "wasted_waiting_core_hours", COLUMN_CORE_HOURS,
	 GROUP_WASTE(SHARE_WAITING)},
	{"WastedTransfer", "wasted_transfer_core_hours", COLUMN_CORE_HOURS,
	 GROUP_WASTE(SHARE_TRANSFER)},
	{"WastedFiles", "wasted_files_core_hours", COLUMN_CORE_HOURS, GROUP_WASTE(SHARE_FILES)},
	{"WastedAsleep", "wasted_asleep_core_hours", COLUMN_CORE_HOURS, GROUP_WASTE(SHARE_ASLEEP)},
	{"WastedStarved", "wasted_starved_core_hours", COLUMN_CORE_HOURS,
	 GROUP_WASTE(SHARE_STARVED)},
	{"WastedIdleCPUs", "wasted_idle_cpus_core_hours", COLUMN_CORE_HOURS,
	 GROUP_WASTE(SHARE_IDLE_CPUS)},
	{"WastedOutsideRuns", "wasted_outside_runs_core_hours", COLUMN_CORE_HOURS,
	 GROUP_WASTE(SHARE_OUTSIDE_RUNS)},
	{"WastedMPI", "wasted_mpi_core_hours", COLUMN_CORE_HOURS, GROUP_WASTE(SHARE_UNKNOWN)},
	BUDGET_COLUMNS(GROUP_SHARE),
	{"Finding", "finding", COLUMN_TEXT, GROUP(finding)},
	{"Findings", "findings", COLUMN_NAMED_SHARES, GROUP(findings)},
	{0},
};

#define ENTRY(member) offsetof(struct history_entry, member)

const struct column history_columns[] = {
	{"JobID", "id", COLUMN_TEXT, ENTRY(job.id)},
	{"JobName", "name", COLUMN_TEXT, ENTRY(job.name)},
	{"Cluster", "cluster", COLUMN_TEXT, ENTRY(job.cluster)},
	{"User", "user", COLUMN_TEXT, ENTRY(job.user)},
	{"Program", "program", COLUMN_TEXT, ENTRY(job.summary.program)},
	{"Ranks", "ranks", COLUMN_COUNT, ENTRY(job.summary.ranks)},
	{"NCPUS", "cpus", COLUMN_COUNT, ENTRY(job.cpus)},
	{"NodeList", "node_list", COLUMN_TEXT, ENTRY(job.node_list)},
	{"Library", "library", COLUMN_TEXT, ENTRY(job.summary.library)},
	{"Start", "start_time", COLUMN_TIME, ENTRY(job.start_unix_s)},
	{"Elapsed", "elapsed_seconds", COLUMN_DURATION, ENTRY(job.elapsed_s)},
	{"Input", "input", COLUMN_TEXT, ENTRY(input)},
	{"Time", "seconds", COLUMN_SECONDS, ENTRY(time_s)},
	{"Usual", "usual_seconds", COLUMN_SECONDS, ENTRY(usual_s)},
	{"Slowdown", "slowdown", COLUMN_RATIO, ENTRY(slowdown)},
	{"Slower", "slower", COLUMN_FLAG, ENTRY(is_slower)},
	{"Grew", "grew", COLUMN_TEXT, ENTRY(grown_name)},
	{"Differs", "differs", COLUMN_TEXT, ENTRY(differs)},
	{"MPI", "mpi_share", COLUMN_SHARE, ENTRY(job.summary.mpi_share)},
	{"Finding", "finding", COLUMN_TEXT, ENTRY(job.summary.finding)},
	{"Notes", "notes", COLUMN_TEXT, ENTRY(job.notes)},
	{0},
};

#define VERDICT(member) offsetof(struct node_verdict, member)

const struct column node_columns[] = {
	{"Node", "name", COLUMN_TEXT, VERDICT(name)},
	{"Cluster", "cluster", COLUMN_TEXT, VERDICT(cluster)},
	{"Jobs", "jobs", COLUMN_COUNT, VERDICT(jobs)},
	{"Suspect", "suspect", COLUMN_FLAG, VERDICT(is_suspect)},
	{"Slowdown", "slowdown", COLUMN_RATIO, VERDICT(slowdown)},
	{"Since", "since_time", COLUMN_TIME, VERDICT(since_unix_s)},
	{"JobsSince", "jobs_since", COLUMN_COUNT, VERDICT(recent_jobs)},
	{"SlowIn", "slow_jobs", COLUMN_COUNT, VERDICT(slow_jobs)},
	{"ByChance", "slow_jobs_by_chance", COLUMN_COUNT, VERDICT(slow_by_chance)},
	{"Users", "users", COLUMN_COUNT, VERDICT(users)},
	{"Programs", "programs", COLUMN_COUNT, VERDICT(programs)},
	{"LastSlow", "last_slow_time", COLUMN_TIME, VERDICT(last_slow_unix_s)},
	{0},
};

#define RUNNING(member) offsetof(struct running_job, member)

const struct column running_columns[] = {
	{"JobID", "id", COLUMN_TEXT, RUNNING(id)},
	{"User", "user", COLUMN_TEXT, RUNNING(user)},
	{"Program", "program", COLUMN_TEXT, RUNNING(program)},
	{"NNodes", "nodes", COLUMN_COUNT, RUNNING(nodes)},
	{"NCPUS", "cpus", COLUMN_COUNT, RUNNING(cpus)},
	{"Elapsed", "elapsed_seconds", COLUMN_DURATION, RUNNING(elapsed_s)},
	{"State", "state", COLUMN_TEXT, RUNNING(state)},
	{"MPI", "mpi_share", COLUMN_SHARE, RUNNING(mpi_share)},
	{"Stalled", "stalled_seconds", COLUMN_SECONDS, RUNNING(stalled_s)},
	{0},
};
