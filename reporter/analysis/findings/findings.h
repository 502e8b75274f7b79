/* Findings: the reasons for which a job lost time, each with its evidence and what to try next.
 *
 * This header is all that the reports and the JSON encoder need. kinds.h lists the kinds of finding
 * with their thresholds, and docs/user/findings.md explains them to users. A run is one
 * MPI_COMM_WORLD of the job, and core time is CPUs times seconds. */
#pragma once

#include "reporter/analysis/budget.h"

/* The run_index of a finding about ranks that belong to no run, such as those in MPI_Init. */
#define FINDING_OF_NO_RUN UINT_MAX

struct finding {
	const char *kind; /* its name in kinds.h, such as "load_imbalance" */
	/* What was seen, and what to try. Both are whole sentences, and safe for a terminal. */
	char *evidence;
	char *next_step;
	/* How long the run takes, or for a finding of no run the job, and how long it would take
	 * without the fault. Both are NAN, and the sentence is NULL, if the fault is not one of
	 * time. */
	double seconds_now, seconds_without;
	char *promise;
	double lost_core_s;	  /* the core time at stake; 0 if the fault is not one of time */
	double share;		  /* lost_core_s over the job's core time in MPI programs, 0 to 1 */
	double budget_share;	  /* lost_core_s over all of the job's core time, 0 to 1 */
	unsigned run_index;	  /* the evidence's run in profile->runs, or FINDING_OF_NO_RUN */
	const char *call;	  /* the MPI function that the finding names, or NULL */
	struct location location; /* where the program calls `call`; all zero if that is NULL */
	GArray *ranges;		  /* the ranks that the finding names (util/ranges.h), or NULL */
	double weight_core_s;	  /* private: by this it is judged worth reporting */
	const struct finding_kind *row; /* private: the kind's row in kinds.h */
};

/* Analyzes PROFILE, whose BUDGET is from budget_of(), and returns its largest findings, at most
 * MAX_FINDINGS (kinds.h), in descending order of lost core time, after any `stuck` and `failed`.
 * Findings of one kind in several runs of one program are joined into one. The caller unrefs the
 * array, which owns its struct finding and may be empty. */
GPtrArray *findings_of(const struct profile *profile, const struct budget *budget);

/* Returns whether the job of PROFILE deserves the word "good": it is complete, has no FINDINGS, and
 * by its BUDGET nearly all of its cores' time went into computing. */
bool findings_job_is_good(const struct profile *profile, const struct budget *budget,
			  const GPtrArray *findings);

/* Gives the finding at INDEX of an array from findings_of(). */
#define findings_at(findings, index) ((struct finding *)(findings)->pdata[index])
