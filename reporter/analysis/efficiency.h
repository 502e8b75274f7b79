/* The efficiency metrics of the POP (Performance Optimisation and Productivity) centre of
 * excellence, for a run (one MPI_COMM_WORLD) or a whole job, and the core time (CPUs times seconds)
 * that runs hold. docs/user/report.md defines the metrics.
 *
 * Working out the metrics takes two steps: time_sums_of_...() adds up times, and efficiency_of()
 * turns the sums into ratios. A rank's "work" is its time outside MPI. */
#pragma once

#include "reporter/model/profile.h"

/* The times from which the metrics follow. Those of a job are the sums of those of its runs. */
struct time_sums {
	/* These six are summed over the ranks. */
	double elapsed_s;
	double mpi_s;		/* in MPI calls of the thread that started MPI */
	double other_threads_s; /* in MPI calls of other threads */
	double can_wait_s;	/* the part of mpi_s in calls that can wait for other ranks */
	double split_s;		/* the part of can_wait_s whose waiting could be measured */
	double wait_s;		/* the part of split_s that is waiting for a late rank */

	/* These three are the maximum over a run's ranks, and for a job the sum of those maxima. */
	double duration_s;  /* the elapsed time, and so the run's duration */
	double paused_s;    /* the time that MPI_Pcontrol left out of the elapsed time */
	double suspended_s; /* the time that was left out because the job was suspended */

	bool has_unequal_intervals; /* pauses left one rank measured far less than another */
	bool has_caveats;	    /* a run's data is suspect (enum caveat): no metric is known */

	/* Each of these is a time multiplied by the run's CPUs. A run adds nothing to them if only
	 * one of its ranks was seen, or if it has unequal intervals, since its ranks cannot be
	 * compared then. docs/user/report.md calls three of them the sums A, B and C. */
	double held_core_s;	    /* the duration: sum A */
	double busiest_core_s;	    /* the busiest rank's work: sum B */
	double busiest_node_core_s; /* the mean work on the busiest node */
	double useful_core_s;	    /* the mean work of all ranks: sum C */
};

/* Each metric lies between 0 and 1, or is NAN if it is unknown. */
struct efficiency {
	double mpi_share;     /* the time in MPI over the ranks' elapsed time */
	double parallel;      /* load_balance times communication */
	double load_balance;  /* the mean work over the busiest rank's */
	double communication; /* the busiest rank's work over the duration */
	double wait_share;    /* the waiting over the ranks' elapsed time */
	double balance_within_nodes, balance_between_nodes; /* their product is load_balance */
	bool is_estimated; /* other threads, which the metrics ignore, had much of the MPI time */
};

/* POP calls an efficiency acceptable from this value on. */
#define EFFICIENCY_ACCEPTABLE 0.8

/* Adds up the times of RUN. If all its ranks have reached MPI_Finalize and some hang there, the
 * hang counts as elapsed time and as time in MPI, because the run still holds its CPUs. */
struct time_sums time_sums_of_run(const struct run *run);

/* Adds up the times of all the runs of PROFILE. */
struct time_sums time_sums_of_profile(const struct profile *profile);

/* Works the metrics out from SUMS. A metric is NAN if the time that it divides by is 0, and
 * wait_share also if calls with unknown waiting take over 3% of the elapsed time. */
struct efficiency efficiency_of(struct time_sums sums);

/* Returns the core time that all the runs of PROFILE held. A run's "cost" is its core time: its
 * CPUs times its duration. Every run counts here, even those that held_core_s leaves out. */
double profile_cost_core_s(const struct profile *profile);

/* Returns the indexes of the runs of PROFILE, as an array of unsigned, in descending order of core
 * time. Runs of equal cost keep their order. The caller unrefs the array. */
GArray *profile_runs_by_cost(const struct profile *profile);

/* Returns the run of PROFILE that held the most core time, or NULL if there is no run. */
const struct run *profile_costliest_run(const struct profile *profile);
