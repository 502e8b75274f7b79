/* A finding is a reason for which a job lost time, and a rule is the function that looks for one
 * kind of finding. This is what the rules share while they analyze one run (one MPI_COMM_WORLD).
 * This header is private to the findings; kinds.h lists the rules, and findings.c applies them.
 *
 * The rules use these terms:
 *
 *	work			a rank's time outside MPI
 *	workers			all ranks but the servers, which wait by design (servers.c)
 *	waiting, transfer	the part of a call's time that a late rank causes, and the rest
 *	static imbalance	the waiting that follows from the workers' uneven totals of work
 *	dynamic imbalance	further waiting, for ranks that are late in turn
 *	workload		all those figures for one run (workload.c) */
#pragma once

#include "reporter/analysis/findings/findings.h"
#include "reporter/util/text_buffer.h"

/* What a rule may need in order to run. A row of kinds.h combines these bits. */
enum rule_input {
	/* There is a run to analyze, in whatever state. */
	INPUT_RUN = 1 << 0,
	/* The run's workers can be compared, their mean work is under EFFICIENCY_ACCEPTABLE of the
	 * run's duration, and the workload is filled in. */
	INPUT_WORKLOAD = 1 << 1,
	/* No finding has explained the static imbalance yet. A rule that needs this bit must need
	 * INPUT_WORKLOAD too. */
	INPUT_STATIC_IMBALANCE = 1 << 2,
	/* The analysis is not of a run, but of the job's core time outside all runs. This analysis
	 * is made once for the job. The core time that it finds lost is added to that of the runs,
	 * to give the total of which each finding's share is taken. */
	INPUT_OUTSIDE_RUNS = 1 << 3,
};

/* The mean worker's time at one call site: an MPI function as called from one source location. */
struct site_time {
	const struct call_site *site;
	/* The class of its MPI function. MPI_Wait and its like get the class of the calls that make
	 * most of the run's requests. */
	enum call_class class;
	double seconds;	  /* in the thread that started MPI */
	double waiting_s; /* the part of those seconds that late ranks explain */
	bool is_measured; /* the site is a collective whose waiting was measured, not inferred */
};

struct analysis {
	const struct profile *profile;
	const struct run *run; /* NULL with INPUT_OUTSIDE_RUNS */
	double duration_s;     /* of the run, which is that of its longest rank */
	/* How many of the job's runs, this one included, have the same size, number of launched
	 * tasks, Slurm step and command. */
	unsigned identical_runs;
	unsigned inputs;	 /* the bits of enum rule_input that hold at present */
	struct text_buffer *out; /* owns the pieces of text that the rules format */

	/* These members are for add_finding(). */
	unsigned run_index;
	const struct finding_kind *kind; /* the row of the rule that is running */
	GPtrArray *findings;

	/* The rest is the workload, which only a rule that needs INPUT_WORKLOAD may read. */
	GArray *workers; /* of struct rank */
	/* The servers' rank numbers, as struct range. The array may be empty. */
	GArray *servers;
	const struct rank *busiest; /* the worker with the most work */
	double mean_work_s;
	GArray *site_times;	    /* of struct site_time, without MPI_Init and MPI_Finalize */
	double static_imbalance_s;  /* the busiest worker's work less the mean */
	double dynamic_imbalance_s; /* of the mean worker */
	bool is_dynamic_measured;   /* at least half of that imbalance was seen in collectives */
	double slowest_io_s;	    /* in file calls, taking the slowest worker at each call site */
};

/* These macros give a pointer to the worker, or to the struct site_time, at INDEX. */
#define analysis_worker(analysis, index) (&g_array_index((analysis)->workers, struct rank, index))
#define analysis_site(analysis, index)                                                             \
	(&g_array_index((analysis)->site_times, struct site_time, index))

/* This declares the rule of each kind, and defines the thresholds. */
#define FINDING_KIND(rule, ...) void rule(struct analysis *analysis);
#include "reporter/analysis/findings/kinds.h"

/* Returns whether a loss of LOST_S, out of the run's duration, is large enough for a finding: at
 * least NOTABLE_S, and at least NOTABLE_SHARE of the duration. */
bool loss_is_notable(const struct analysis *analysis, double lost_s);

/* Adds a finding of the kind whose rule is running. LOST_S is the time by which the fault lengthens
 * the run. That time is charged to the CPUs of all ranks, or only to the workers' if the rule needs
 * the workload. With INPUT_OUTSIDE_RUNS, LOST_S is the lost core time itself.
 *
 * The finding names the call site SITE, or none if SITE is NULL, and the ranks in RANGES, or none
 * if RANGES is NULL. EVIDENCE says what was seen and NEXT_STEP what to try; neither may be NULL.
 * The function takes a reference to RANGES, copies the rest, and gives EVIDENCE a capital first
 * letter. */
void add_finding(struct analysis *analysis, double lost_s, const struct call_site *site,
		 GArray *ranges, const char *evidence, const char *next_step);

/* Formats text as printf() does. The result, like that of each describe_...() function, belongs to
 * the analysis and lasts until all rules have run. */
#define analysis_printf(analysis, ...) keep((analysis)->out, g_strdup_printf(__VA_ARGS__))

/* Describes a call of the MPI function NAME: "MPI_Wait at halo.c:54 in exchange". */
const char *describe_call(struct analysis *analysis, const char *name,
			  const struct location *location);

/* Describes a set of ranks, and shortens a long list: "rank 2", "ranks 0-3,8". */
const char *describe_ranks(struct analysis *analysis, const GArray *ranges);

/* Describes a share from 0 to 1 as a whole percentage from "0%" to "100%". */
const char *describe_share(struct analysis *analysis, double share);

/* Fills in the workload of ANALYSIS. Returns false, with only `workers` and `servers` set, if there
 * are under two workers to compare. */
bool workload_measure(struct analysis *analysis);

/* Returns the mean worker's transfer time at all the call sites of CLASS. */
double workload_transfer_s(const struct analysis *analysis, enum call_class class);

/* Returns the call site of CLASS with the most transfer time, or NULL if the workers spent no time
 * at any call site of CLASS. */
const struct call_site *workload_costliest_site(const struct analysis *analysis,
						enum call_class class);
