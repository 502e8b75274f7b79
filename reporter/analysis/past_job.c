#include "reporter/analysis/past_job.h"

#include <math.h>

/* A share of the budget is named only if it is at least this much of the waste. */
#define MIN_LISTED_WASTE 0.1

struct loss loss_of(double held_core_s, double busiest_core_s, double useful_core_s)
{
	struct efficiency efficiency = efficiency_of((struct time_sums){
		.held_core_s = held_core_s,
		.busiest_core_s = busiest_core_s,
		.useful_core_s = useful_core_s,
	});
	struct loss loss = {
		.held_core_s = held_core_s,
		.lost_core_s = held_core_s - useful_core_s,
		.imbalance_core_s = busiest_core_s - useful_core_s,
		.communication_core_s = held_core_s - busiest_core_s,
		.parallel = efficiency.parallel,
		.load_balance = efficiency.load_balance,
		.communication = efficiency.communication,
	};

	if (loss.lost_core_s > 0)
		loss.cause = loss.imbalance_core_s > loss.communication_core_s ? "imbalance"
									       : "communication";
	return loss;
}

void loss_set_cause(struct loss *loss, const char *finding)
{
	static const char *const imbalance[] = {"load_imbalance", "serial_phase", "slow_node",
						"dependency_chain", NULL};
	static const char *const communication[] = {"small_messages",
						    "large_messages",
						    "collective_bound",
						    "polling",
						    "placement",
						    "tcp",
						    NULL};

	if (finding)
		loss->cause = g_strv_contains(imbalance, finding)	? "imbalance"
			      : g_strv_contains(communication, finding) ? "communication"
									: finding;
}

const char *waste_name(enum share share)
{
	return share == SHARE_UNKNOWN ? "mpi" : share_name(share);
}

struct waste waste_of(const double by_share_core_s[SHARE_COUNT])
{
	struct waste waste = {0};
	bool is_listed[SHARE_COUNT] = {false};

	for (int share = 0; share < SHARE_COUNT; share++) {
		waste.by_share_core_s[share] = by_share_core_s[share];
		waste.core_s += by_share_core_s[share];
	}
	for (int i = 0; i < TOP_SHARES; i++) {
		int most = SHARE_COMPUTING; /* which is never waste */

		for (int share = 0; share < SHARE_COUNT; share++)
			if (!is_listed[share] && by_share_core_s[share] > by_share_core_s[most])
				most = share;
		if (most == SHARE_COMPUTING ||
		    by_share_core_s[most] < MIN_LISTED_WASTE * waste.core_s)
			break;
		is_listed[most] = true;
		waste.largest[i] = (struct named_share){waste_name(most),
							by_share_core_s[most] / waste.core_s};
	}
	return waste;
}

static struct waste waste_of_job(const struct past_job *job)
{
	const struct summary *summary = &job->summary;
	bool has_budget = !isnan(summary->budget[SHARE_COMPUTING]);
	double core_s[SHARE_COUNT];

	for (int share = 0; share < SHARE_COUNT; share++) {
		if (!has_budget)
			core_s[share] = (share == SHARE_UNKNOWN) * summary->loss.lost_core_s;
		else if (share == SHARE_COMPUTING || share == SHARE_UNKNOWN)
			core_s[share] = 0;
		else
			core_s[share] =
				job->core_s * (summary->budget[share] - summary->excused[share]);
	}
	return waste_of(core_s);
}

struct summary summary_unknown(void)
{
	struct summary summary = {.ranks = NAN,
				  .seconds = NAN,
				  .mpi_share = NAN,
				  .wait_share = NAN,
				  .loss = loss_of(NAN, NAN, NAN),
				  .fingerprint.read_bytes = NAN};

	for (int share = 0; share < SHARE_COUNT; share++)
		summary.budget[share] = NAN;
	return summary;
}

const char *job_kind_name(enum job_kind kind)
{
	static const char *const names[] = {
		[KIND_COMPLETE] = "complete", [KIND_PARTIAL] = "partial",
		[KIND_GPU] = "gpu",	      [KIND_UNRATED] = "unrated",
		[KIND_NO_MPI] = "nompi",      [KIND_UNPROFILED] = "unprofiled",
	};

	return names[kind];
}

const char *coverage_name(enum coverage coverage)
{
	static const char *const names[] = {
		[COVERAGE_PROFILED] = "profiled",
		[COVERAGE_PARTIAL] = "partial",
		[COVERAGE_NO_MPI] = "nompi",
		[COVERAGE_UNPROFILED] = "unprofiled",
	};

	return names[coverage];
}

static enum coverage coverage_of(const char *state)
{
	if (g_strcmp0(state, profile_state_name(PROFILE_COMPLETE)) == 0)
		return COVERAGE_PROFILED;
	if (g_strcmp0(state, profile_state_name(PROFILE_PARTIAL)) == 0)
		return COVERAGE_PARTIAL;
	return g_strcmp0(state, profile_state_name(PROFILE_NO_MPI)) == 0 ? COVERAGE_NO_MPI
									 : COVERAGE_UNPROFILED;
}

static enum job_kind kind_of(const struct past_job *job)
{
	if (job->coverage == COVERAGE_NO_MPI)
		return KIND_NO_MPI;
	if (job->coverage == COVERAGE_UNPROFILED)
		return KIND_UNPROFILED;
	if (isnan(job->summary.loss.held_core_s))
		return KIND_UNRATED;
	if (job->has_gpus)
		return KIND_GPU;
	return job->coverage == COVERAGE_PARTIAL ? KIND_PARTIAL : KIND_COMPLETE;
}

static const char *notes_of(const struct past_job *job)
{
	const char *notes[] = {
		job->kind != KIND_COMPLETE ? job->kind_name : NULL,
		job->kind != KIND_PARTIAL && job->coverage == COVERAGE_PARTIAL ? "partial" : NULL,
		job->summary.is_estimated ? "estimated" : NULL,
		job->summary.was_paused ? "paused" : NULL,
	};
	char text[64] = "";
	char *end = text;

	for (size_t i = 0; i < G_N_ELEMENTS(notes); i++)
		if (notes[i])
			end = g_stpcpy(g_stpcpy(end, end == text ? "" : "+"), notes[i]);
	return text[0] ? g_intern_string(text) : NULL;
}

void past_job_limit_to_allocation(struct past_job *job)
{
	struct loss *loss = &job->summary.loss;
	/* Accounting counts whole seconds, so the job may have had one more. */
	double scale = (job->core_s + job->cpus) / loss->held_core_s;

	if (scale < 1) {
		loss->held_core_s *= scale;
		loss->lost_core_s *= scale;
		loss->imbalance_core_s *= scale;
		loss->communication_core_s *= scale;
	}
}

void past_job_classify(struct past_job *job)
{
	job->coverage = coverage_of(job->summary.state);
	/* An unknown state counts as not profiled. A later version may have added it, and its
	 * figures may mean something else. */
	if (job->coverage >= COVERAGE_NO_MPI)
		job->summary = summary_unknown();
	loss_set_cause(&job->summary.loss, job->summary.finding);
	job->waste = waste_of_job(job);
	job->kind = kind_of(job);
	job->kind_name = job_kind_name(job->kind);
	job->notes = notes_of(job);
}
