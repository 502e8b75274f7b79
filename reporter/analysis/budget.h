/* The budget of a job: where its core time (CPUs times seconds) went, in shares that sum to 1
 * (shares.h). The whole is what Slurm allocated. If that is unknown, as outside Slurm, the whole is
 * one CPU for each busy thread of each run (MPI_COMM_WORLD). docs/user/budget.md has the rules.
 *
 * A loss is "excused" if the job had a good reason for it. It stays in its share, but is not waste,
 * and no finding blames it. */
#pragma once

#include "reporter/analysis/holdings.h"
#include "reporter/analysis/thread_time.h"

enum excuse {
	EXCUSE_GPUS,		 /* idle CPUs and sleep, in a job that has GPUs */
	EXCUSE_HARDWARE_THREADS, /* idle CPUs that are further hardware threads of busy cores */
	EXCUSE_MEMORY,		 /* idle CPUs whose memory the ranks need */
	EXCUSE_LAUNCH,		 /* a few seconds outside the runs */
	EXCUSE_OTHER_STEPS,	 /* CPU time that something other than the runs has used */
	EXCUSE_COUNT
};

/* One run's part of the budget. */
struct run_budget {
	struct workload *workload; /* NULL if the ranks cannot be compared */
	struct run_time time;
	double cpus; /* that the run held, on average */
	double core_s[SHARE_COUNT];
	/* These three are the idle core time that is not excused, by its cause. */
	double threadless_core_s;   /* CPUs for which the run had no thread at all */
	double idle_threads_core_s; /* threads that had nothing to do while the main ones computed
				     */
	double empty_nodes_core_s;  /* nodes without a rank */
};

struct budget {
	bool is_allocated; /* the whole is what Slurm allocated */
	/* The whole. Slurm counts whole seconds, so this may be 0 for a short job. */
	double core_s;
	/* The core time of which the shares are taken. It is more than core_s if the runs seem to
	 * be longer than the job. If it is 0, the share `unknown` is 1. */
	double divided_core_s;
	double shares[SHARE_COUNT];
	double excused[EXCUSE_COUNT];	    /* as shares of the whole too */
	double excused_shares[SHARE_COUNT]; /* the same, by the share that they are a part of */
	unsigned cpus_per_core;		    /* see holdings_cpus_per_core() */
	struct gaps gaps;
	double gaps_core_s; /* the core time in the gaps that is neither unknown nor excused */
	unsigned run_count;
	struct run_budget runs[]; /* in the order of the profile's runs */
};

typedef struct budget budget_t;

/* Returns the budget of PROFILE, which must have been through profile_sort() and must outlive the
 * result. The caller frees that with budget_free(). */
struct budget *budget_of(const struct profile *profile);

/* Frees BUDGET, which must not be NULL. g_autoptr(budget_t) calls this too. */
void budget_free(struct budget *budget);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(budget_t, budget_free)
