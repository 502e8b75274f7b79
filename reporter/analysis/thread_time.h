/* Divides the time of the threads of a rank, or of a whole run (one MPI_COMM_WORLD), into the
 * shares of the budget (shares.h). That does not depend on how many CPUs there were; budget.h
 * brings in those. A rank's main thread is the one that initialised MPI. */
#pragma once

#include "reporter/analysis/shares.h"
#include "reporter/analysis/workload.h"

/* One rank's time outside MPI calls. */
struct rank_time {
	/* These five add up to the main thread's time, pauses of the profile included. */
	double computing_s, file_s, asleep_s, starved_s, unknown_s;
	double starved_share; /* of the time for which the main thread was ready to run */
	double others_cpu_s, others_starved_s; /* of its other threads and child processes */
	double threads;			       /* how many really ran; at least 1 */
};

/* Returns the time of RANK. For a rank that was killed, the last reading of its counters stands for
 * all of its time. */
struct rank_time rank_time_of(const struct rank *rank);

struct run_time {
	double length_s; /* from MPI_Init to MPI_Finalize, with pauses and without suspensions */
	/* The seconds of all threads together. Idle CPUs and time outside runs are 0. */
	double seconds[SHARE_COUNT];
	double threads; /* of all ranks, with one for each missing rank */
	/* How many CPUs the run is taken to hold if nothing was allocated: one for each busy
	 * thread. */
	double busy_cpus;
	/* The time for which the other threads had nothing to do while the main threads computed.
	 */
	double idle_threads_s;
	double unmeasured_share; /* of the ranks: those that are missing, or whose threads are
				    unknown */
};

/* Returns the time of RUN, whose WORKLOAD is NULL if it has none. */
struct run_time run_time_of(const struct run *run, const struct workload *workload);
