#include "reporter/analysis/shares.h"

static const struct {
	const char *name, *title, *explanation;
} shares[SHARE_COUNT] = {
	[SHARE_COMPUTING] = {"computing", "Computing", "the program ran its own code"},
	[SHARE_WAITING] = {"waiting", "Waiting", "ranks waited in MPI for other ranks"},
	[SHARE_TRANSFER] = {"transfer", "Transfer", "MPI moved data"},
	[SHARE_FILES] = {"files", "Files", "ranks read and wrote files"},
	[SHARE_ASLEEP] = {"asleep", "Asleep", "ranks slept, or waited for something outside MPI"},
	[SHARE_STARVED] = {"starved", "Starved", "threads were ready to run, but had no CPU"},
	[SHARE_IDLE_CPUS] = {"idle_cpus", "Idle CPUs", "CPUs had no busy thread"},
	[SHARE_OUTSIDE_RUNS] = {"outside_runs", "Outside MPI runs",
				"the launch, other steps, and nodes without ranks"},
	[SHARE_UNKNOWN] = {"unknown", "Unknown", "this was not measured"},
};

const char *share_name(enum share share)
{
	return shares[share].name;
}

const char *share_title(enum share share)
{
	return shares[share].title;
}

const char *share_explanation(enum share share)
{
	return shares[share].explanation;
}
