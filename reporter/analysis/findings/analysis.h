/* A finding is a reason for which a job lost time, and a rule is the function that looks for one
 * kind of finding. This is what the rules share while they analyze one run (one MPI_COMM_WORLD).
 * This header is private to the findings; kinds.h lists the rules, and findings.c applies them.
 * ../workload.h and ../budget.h explain the terms that the rules use. */
#pragma once

#include "reporter/analysis/budget.h"
#include "reporter/analysis/findings/findings.h"
#include "reporter/util/text_buffer.h"

/* What a rule may need in order to run. A row of kinds.h combines these bits. */
enum rule_input {
	/* There is a run to analyze, in whatever state. */
	INPUT_RUN = 1 << 0,
	/* The run has a workload, and its workers' mean work is under EFFICIENCY_ACCEPTABLE of the
	 * run's duration. */
	INPUT_WORKLOAD = 1 << 1,
	/* The analysis is not of a run, but of the job's core time outside all runs. This analysis
	 * is made once for the job. The core time that it finds lost is added to that of the runs,
	 * to give the total of which each finding's share is taken. */
	INPUT_OUTSIDE_RUNS = 1 << 2,
	/* No finding has explained the run's transfer, or its starvation, yet. */
	INPUT_TRANSFER = 1 << 3,
	INPUT_STARVATION = 1 << 4,
	/* No finding has said how the job ended yet. This goes with INPUT_OUTSIDE_RUNS. */
	INPUT_ENDING = 1 << 5,
};

/* The parts of a workload's loss that no finding has claimed yet. A rule takes off what it claims,
 * so that the stakes of the findings do not overlap. */
struct unclaimed {
	double static_s, alternation_s, dynamic_s;
	double cost_s[CALL_CLASS_COUNT];
};

struct analysis {
	const struct profile *profile;
	const struct budget *budget;
	/* These three are NULL with INPUT_OUTSIDE_RUNS. The workload is also NULL if the run's
	 * ranks cannot be compared. */
	const struct run *run;
	const struct run_budget *run_budget;
	const struct workload *workload;
	double duration_s; /* of the run, which is that of its longest rank */
	/* How many of the job's runs, this one included, have the same size, number of launched
	 * tasks, Slurm step and command. */
	unsigned identical_runs;
	unsigned inputs;	    /* the bits of enum rule_input that hold at present */
	struct unclaimed unclaimed; /* all 0 without a workload */
	/* The least loss that is notable. It is lowered while a cause is sought for a run that has
	 * none. */
	double notable_s;
	struct text_buffer *out; /* owns the pieces of text that the rules format */

	/* These members are for add_finding(). */
	unsigned run_index;
	const struct finding_kind *kind; /* the row of the rule that is running */
	GPtrArray *findings;
};

/* This declares the rule of each kind, and defines the thresholds. */
#define FINDING_KIND(rule, ...) void rule(struct analysis *analysis);
#include "reporter/analysis/findings/kinds.h"

/* Returns whether a loss of LOST_S, out of the run's duration, is large enough for a finding. */
bool loss_is_notable(const struct analysis *analysis, double lost_s);

/* Returns whether a loss of LOST_CORE_S in the run's budget is large enough for a finding: at least
 * MIN_BUDGET_SHARE of the run's core time, and as much as MIN_BUDGET_LOSS_S on all its CPUs. */
bool core_loss_is_notable(const struct analysis *analysis, double lost_core_s);

/* Returns the CPUs that a longer run is charged with. They are all that it held, less those that it
 * had no thread for, which are the loss of the kind idle_cpus. */
double charged_cpus(const struct analysis *analysis);

/* Returns how many CPUs the job has on the node of RANK, or how many the node has if that is fewer
 * or the allocation is unknown. Returns infinity if both are unknown. */
double usable_cpus(const struct analysis *analysis, const struct rank *rank);

/* Returns by how much the run would be shorter if each rank's work were shorter by the member at
 * OFFSET of its struct rank_time. IMBALANCE_S gets the part of that which other ranks now spend
 * waiting. */
double time_saved_without(const struct analysis *analysis, size_t offset, double *imbalance_s);

/* Claims up to WANTED_S of the static imbalance, and then of the other waiting for work. Returns
 * what it has claimed. */
double claim_imbalance(struct analysis *analysis, double wanted_s);

/* Claims up to IMBALANCE_S of the static imbalance for a lack of CPUs. Ranks that take turns on a
 * CPU are also late for each other, and all their transfers are slow, so no later rule blames
 * those. */
void claim_starvation(struct analysis *analysis, double imbalance_s);

/* Adds a finding of the kind whose rule is running. LOST_S is the time by which the fault lengthens
 * the run. That time is charged to charged_cpus(), or only to the workers' share of them if the
 * rule needs the workload.
 *
 * The finding names the call site SITE, or none if SITE is NULL, and the ranks in RANGES, or none
 * if RANGES is NULL. EVIDENCE says what was seen and NEXT_STEP what to try; neither may be NULL.
 * The function takes a reference to RANGES, copies the rest, and gives EVIDENCE a capital first
 * letter. */
void add_finding(struct analysis *analysis, double lost_s, const struct call_site *site,
		 GArray *ranges, const char *evidence, const char *next_step);

/* Adds a finding as add_finding() does, for a loss that is given as core time. */
void add_core_finding(struct analysis *analysis, double lost_core_s, const struct call_site *site,
		      GArray *ranges, const char *evidence, const char *next_step);

/* Formats text as printf() does. The result, like that of each describe_...() function, belongs to
 * the analysis and lasts until all rules have run. */
#define analysis_printf(analysis, ...) keep((analysis)->out, g_strdup_printf(__VA_ARGS__))

/* Describes a call of the MPI function NAME: "MPI_Wait at halo.c:54 in exchange", or "MPI_Wait in
 * exchange" if the line is unknown. */
const char *describe_call(struct analysis *analysis, const char *name,
			  const struct location *location);

/* Describes SITE as describe_call() does. If it lies in a library, the text goes on to say from
 * where it is mostly reached. */
const char *describe_site(struct analysis *analysis, const struct call_site *site);

/* Describes the work before SITE: "between the MPI_Wait at halo.c:54 and the MPI_Barrier at
 * heat.c:9". */
const char *describe_stretch(struct analysis *analysis, const struct call_site *site);

/* Describes a set of ranks, and shortens a long list: "rank 2", "ranks 0-3,8". */
const char *describe_ranks(struct analysis *analysis, const GArray *ranges);

/* Describes a share from 0 to 1 as a whole percentage from "0%" to "100%". */
const char *describe_share(struct analysis *analysis, double share);
