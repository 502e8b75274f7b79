/* The POP efficiency metrics: docs/user/report.md defines them. */
#pragma once

#include "reporter/model/profile.h"

/* Sums that add up over runs, and from which the metrics follow. */
struct time_sums {
	double elapsed_s; /* these three over ranks */
	double mpi_s;
	double other_threads_s;
	/* Also over ranks: the time in synchronizing collectives, how much of that has been split,
	 * and the waiting in it. */
	double synchronizing_s, split_s, wait_s;
	double span_s;	    /* the longest rank's elapsed time */
	double paused_s;    /* the most that a rank left out */
	double suspended_s; /* likewise */
	bool has_unequal_intervals;
	bool has_caveats; /* so that no metric is known */
	/* The run's CPUs times its span, its busiest rank's time outside MPI, the mean on its
	 * busiest node, and the mean rank's. Worlds of one rank, and runs with unlike windows, add
	 * nothing here. */
	double held_core_s;
	double busiest_core_s;
	double busiest_node_core_s;
	double useful_core_s;
};

/* Each lies in 0..1, or is NAN if it is unknown. */
struct efficiency {
	double mpi_share;
	double parallel;
	double load_balance;
	double communication;
	double wait_share;
	double balance_within_nodes, balance_between_nodes; /* their product is load_balance */
	bool is_estimated; /* other threads made too many of the calls to be left out of account */
};

/* What POP calls acceptable. */
#define EFFICIENCY_ACCEPTABLE 0.8

struct time_sums time_sums_of_run(const struct run *run);
struct time_sums time_sums_of_profile(const struct profile *profile);
struct efficiency efficiency_of(struct time_sums sums);

/* The run that held the most core time, or NULL if there is none. */
const struct run *profile_costliest_run(const struct profile *profile);
double run_cost_core_s(const struct run *run);
double profile_cost_core_s(const struct profile *profile);

/* The indexes of the runs, as unsigned, by falling cost. */
GArray *profile_runs_by_cost(const struct profile *profile);
