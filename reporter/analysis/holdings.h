/* Works out how much of a job's allocation each of its runs (MPI_COMM_WORLDs) has held. While a run
 * lasts, it holds all the job's CPUs on the nodes where it has ranks. Runs that overlap in time
 * share those CPUs in proportion to their threads. Core time is CPUs times seconds. */
#pragma once

#include "reporter/model/profile.h"

/* What one run has held. */
struct holding {
	double length_s, threads; /* of the run; the caller sets these two */
	double core_s;
	double empty_nodes_core_s; /* of the nodes that had no rank meanwhile; not a part of core_s
				    */
};

/* The job's time in which no run was going on. */
struct gaps {
	double before_s, between_s, after_s;
};

static inline double gaps_total_s(struct gaps gaps)
{
	return gaps.before_s + gaps.between_s + gaps.after_s;
}

/* Fills in HOLDINGS, which has an element for each run of PROFILE, and returns the gaps. PROFILE
 * must have been through profile_sort(), and its allocation must be known. */
struct gaps holdings_divide(const struct profile *profile, struct holding holdings[]);

/* Returns how many of Slurm's CPUs make one core in the job of PROFILE. That is over 1 where Slurm
 * counts hardware threads. It is 1 if it cannot be told. */
unsigned holdings_cpus_per_core(const struct profile *profile);

/* Returns what the job of the sorted PROFILE has of the node HOST, or NULL if that is unknown. */
const struct node_allocation *holdings_find_node(const struct profile *profile, const char *host);
