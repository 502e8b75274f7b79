/* Works out where the MPI time of a run (one MPI_COMM_WORLD) went: how much of each call site's
 * time is waiting for a late rank, and how much is left for the transfer itself. Waiting is
 * measured only in synchronizing collectives. Elsewhere it is inferred in two steps, which
 * docs/user/findings.md describes under "Waiting in point-to-point calls".
 *
 *	work			a rank's time outside MPI
 *	workers			all ranks but the servers, which wait by design (servers.h)
 *	waiting, transfer	the part of a call's time that a late rank causes, and the rest
 *	static imbalance	the waiting that follows from the workers' uneven totals of work
 *	dynamic imbalance	further waiting, for ranks that are late in turn */
#pragma once

#include "reporter/model/run.h"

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

struct workload {
	const struct run *run;
	double duration_s; /* of the run, which is that of its longest rank */
	GArray *workers;   /* of struct rank */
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
#define workload_worker(workload, index) (&g_array_index((workload)->workers, struct rank, index))
#define workload_site(workload, index)                                                             \
	(&g_array_index((workload)->site_times, struct site_time, index))

/* Returns the workload of RUN, which must have been through run_sort() and must outlive the result.
 * The caller frees that with workload_free(). Returns NULL if the ranks cannot be compared: if too
 * many are missing, if there are under two workers, or if their times are suspect. */
struct workload *workload_of(const struct run *run);

/* Frees WORKLOAD, or ignores NULL. */
void workload_free(struct workload *workload);

/* Returns the waiting in MPI calls of all ranks together. All of the servers' MPI time counts. */
double workload_waiting_s(const struct workload *workload);

/* Returns the mean worker's transfer time at all the call sites of CLASS. */
double workload_transfer_s(const struct workload *workload, enum call_class class);

/* Returns the call site of CLASS with the most transfer time, or NULL if the workers spent no time
 * at any call site of CLASS. */
const struct call_site *workload_costliest_site(const struct workload *workload,
						enum call_class class);
