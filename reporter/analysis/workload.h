/* Divides the time that a run (one MPI_COMM_WORLD) has lost in MPI among its causes, so that no
 * second counts twice. Waiting is measured where the sample allows (waiting/waiting.h). Elsewhere
 * it is inferred, as docs/user/findings.md describes under "Where waiting is unknown".
 *
 * - "Work" is a rank's time outside MPI.
 * - The "workers" are all ranks but the servers, which wait by design (servers.h).
 * - "Waiting" is the part of a call's time that a late rank causes, and "transfer" is the rest.
 * - A call site's "cost" is its transfer, and the waiting that this transfer causes anywhere.
 * - The "static imbalance" is the waiting that follows from the workers' uneven totals of work.
 * - "Alternation" is further waiting for ranks that always work so long, but at different times.
 * - The "dynamic imbalance" is further waiting, for ranks that are late in turn. */
#pragma once

#include "reporter/model/run.h"

/* The mean worker's time at one call site: an MPI function as called from one source location. */
struct site_time {
	const struct call_site *site;
	/* The class of its MPI function. MPI_Wait, and polls that move data, get the class of the
	 * calls that make most of the run's requests. Calls that make communicators or windows
	 * count as collectives. */
	enum call_class class;
	double seconds;	  /* in the thread that started MPI */
	double waiting_s; /* the part of those seconds that late ranks explain */
	double cost_s;
	bool is_measured; /* its waiting was measured, and not inferred */
};

struct workload {
	const struct run *run;
	double duration_s; /* of the run, which is that of its longest rank */
	GArray *workers;   /* of struct rank */
	/* The servers' rank numbers, as struct range. The array may be empty. */
	GArray *servers;
	const struct rank *busiest; /* the worker with the most work */
	double mean_work_s;
	GArray *site_times; /* of struct site_time, without MPI_Init and MPI_Finalize */
	double lead_s;	    /* the busiest worker's work less the mean */
	/* These three, and the costs of the call sites, are of the mean worker. They add up to the
	 * duration less the mean work. */
	double static_imbalance_s, alternation_s, dynamic_imbalance_s;
	bool is_dynamic_measured; /* at least half of that imbalance was measured */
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

/* Returns the cost of all the call sites of CLASS. */
double workload_cost_s(const struct workload *workload, enum call_class class);

/* Returns the call site of CLASS with the highest cost, or NULL if the workers spent no time at any
 * call site of CLASS. */
const struct site_time *workload_costliest_site(const struct workload *workload,
						enum call_class class);
