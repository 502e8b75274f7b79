/* A run is one execution of an MPI program: one MPI_COMM_WORLD. A job may have many. Each rank
 * keeps its statistics in a file of its own, the rank file. Reading one gives a run with one rank,
 * and run_merge() joins such pieces until the run is whole. Ranks whose data was lost are simply
 * missing.
 *
 * A call site is one MPI function as called from one source location. All strings are interned
 * (g_intern_string), so they are never freed, and equal strings are equal pointers. */
#pragma once

#include "reporter/model/call_log.h"
#include "reporter/model/current_call.h"
#include "reporter/model/matrix.h"
#include "reporter/model/regions.h"
#include "reporter/model/stacks.h"
#include "reporter/model/timeline.h"
#include "reporter/model/trace.h"
#include "reporter/model/usage.h"

/* A run with more ranks than this keeps no per-rank statistics for its call sites, and has its
 * communication matrix between nodes. */
enum {
	MAX_RANKS_WITH_STATS = 1024
};

/* The CPUs that a rank was allowed to use when MPI_Init returned. What is unknown is NULL or 0. */
struct binding {
	const char *cpu_list; /* such as "0-3,8" */
	uint32_t cpus;	      /* how many are in that list */
	uint32_t host_cpus;   /* how many the node has online */
	/* How many OpenMP threads share those CPUs, by OMP_NUM_THREADS. It is 0 unless there are
	 * several, and also if OpenMP is told to bind them itself, as by OMP_PROC_BIND. */
	uint32_t threads;
};

/* One MPI process. Its main thread is the one that initialised MPI. */
struct rank {
	uint32_t rank; /* its number in MPI_COMM_WORLD */
	const char *host;
	const char *program;
	const char *step; /* the Slurm step, such as "4" or "batch"; NULL outside Slurm */
	bool finalized;	  /* it has entered MPI_Finalize */
	/* The process was alive, and not yet through MPI_Finalize, when its rank file was read. */
	bool is_running;
	/* The rank's end was not observed, so its times stop at its last sign of life. */
	bool is_lower_bound;
	/* The rank's measured interval: from the return of MPI_Init to the start of MPI_Finalize,
	 * to the rank's death, or to the moment of reading. It leaves out paused_s, for which
	 * MPI_Pcontrol had paused the recording, and suspended_s, for which Slurm had suspended the
	 * job. */
	double elapsed_s;
	double paused_s;
	double suspended_s;
	double mpi_s;		/* the part of elapsed_s that its main thread spent in MPI calls */
	double other_threads_s; /* the time that its other threads spent in MPI calls */
	uint32_t partners;	/* how many ranks its main thread has sent to or received from */
	bool uses_any_source;	/* its main thread has received from MPI_ANY_SOURCE */
	struct binding binding;
	struct usage usage;
	/* How its process has failed. Both are 0 if it has not, and unless srun started it. */
	uint32_t exit_code, signal;
	uint32_t pid; /* on its node; 0 if unknown, and once the job has been merged */
	/* For how long the ranks of its run on its node had shown no progress, when it ended or was
	 * looked at. It is 0 if they had, if that is unknown, and if the rank has finished. */
	double quiet_s;
	struct current_call current_call;
};

/* A reason why a run's figures cannot be trusted, even if all of its ranks have finished. A run
 * with any caveat is reported as "partial", and gets no efficiency metrics. */
enum caveat {
	CAVEAT_UNSEEN_CALLS = 1 << 0,	   /* a library's MPI calls bypassed our wrappers */
	CAVEAT_MIXED_RANKS = 1 << 1,	   /* it may hold ranks of a concurrent run with its id */
	CAVEAT_UNSEEN_SUSPENSION = 1 << 2, /* its times include a suspension of the job */
	CAVEAT_LIMIT = 1 << 3,		   /* the first bit that is no caveat */
};

/* Returns the name of one CAVEAT in a profile's JSON. */
const char *caveat_name(enum caveat caveat);

/* Returns a clause for the report that explains one CAVEAT to the user. */
const char *caveat_explanation(enum caveat caveat);

/* The latest stall of a run of which the job or the site was told. All is 0 if there was none. */
struct noticed_stall {
	double length_s;    /* up to the notice */
	double at_s;	    /* the wall-clock time from MPI_Init to the notice */
	bool was_cancelled; /* we have ended the run, for the job option `cancel` */
};

struct run {
	/* These three members together identify the run within its job. */
	const char *id;	 /* the name that its launcher gave it */
	uint32_t size;	 /* of MPI_COMM_WORLD, which is more than ranks->len if ranks are missing */
	uint32_t repeat; /* how many earlier runs had the same id and size */

	/* These members are taken from its lowest rank. */
	const char *program;
	const char *command;
	const char *mpi;   /* the MPI library and its version */
	const char *mpip;  /* the variable MPIP, with options for the profiler mpiP; or NULL */
	uint32_t launched; /* how many tasks the launcher started, or 0 if unknown */

	/* When the first of its ranks returned from MPI_Init, by that node's clock. */
	int64_t start_unix_s;
	int64_t start_unix_ms;	/* the same, more exactly; 0 in older profiles */
	uint32_t cpus_per_task; /* what the job asked Slurm for; 0 if it did not say */
	bool has_gpus;		/* Slurm has given the job a GPU */
	bool has_openmp;	/* a rank has loaded an OpenMP runtime */
	struct tcp_traffic tcp;
	struct noticed_stall stall;
	uint32_t cpus;	  /* how many its ranks may use, over all nodes; at least one a rank */
	unsigned caveats; /* bits of enum caveat */
	GArray *ranks;	  /* of struct rank */
	GPtrArray *sites; /* of struct call_site */
	struct matrix matrix;
	struct timeline timeline;
	GArray *call_logs; /* of struct call_log; NULL if there are none, and once the run is whole
			    */

	GPtrArray *regions; /* of struct region, by name; NULL without the job option `regions` */
	bool lacks_regions; /* the program has named more regions than are kept */
	struct stacks *stacks; /* NULL without the job option `sample` */
	struct trace *trace;   /* NULL without the job option `trace` */
	struct frames frames;  /* the code that `stacks` and `trace` refer to */
	/* The run had stack samples or a trace, but the job's profile had no room for them. */
	bool lacks_samples_and_trace;

	/* These members are private. They are built when something is first merged into the run. */
	GHashTable *site_by_key;
	GHashTable *rank_numbers;
	uint32_t lowest_rank;
};

/* The totals of one MPI function over all its call sites. */
struct function {
	const char *name;
	struct call_stats stats;
};

/* run_new() returns a run without ranks, and run_free() frees one or ignores NULL. */
typedef struct run run_t;
struct run *run_new(void);
void run_free(struct run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(run_t, run_free)

/* These macros give a pointer to a rank and to a call site, by position in the run's array. The
 * position of a rank is its number only in a sorted run that lacks no rank. */
#define run_rank(run, index) (&g_array_index((run)->ranks, struct rank, index))
#define run_site(run, index) ((struct call_site *)(run)->sites->pdata[index])

/* Returns the measured seconds that RANK spent outside MPI, which count as its useful work. */
static inline double rank_work_s(const struct rank *rank)
{
	return rank->elapsed_s - rank->mpi_s;
}

/* Returns the seconds for which RANK ran: with the profile's pauses, and without suspensions. */
static inline double rank_running_s(const struct rank *rank)
{
	return rank->elapsed_s + rank->paused_s;
}

/* Returns the seconds that the rank's CPU time and its other counters cover. */
static inline double rank_usage_time_s(const struct rank *rank)
{
	return rank->usage.covered_s ?: rank_running_s(rank);
}

/* Returns the wall-clock seconds from the rank's MPI_Init to its MPI_Finalize or its death. */
static inline double rank_wall_s(const struct rank *rank)
{
	return rank_running_s(rank) + rank->suspended_s;
}

/* Returns whether RANK is in MPI_Finalize or died there, and has been there for half a second or
 * more, or for an unknown time. */
bool rank_hangs_in_finalize(const struct rank *rank);

/* Joins the call sites of RUN that have the same site_key(). There are such sites when several
 * threads have called from one address, and when two addresses have turned out to be on one source
 * line. */
void run_join_sites(struct run *run);

/* Returns a new, sorted run that has no ranks, but only copies of the call sites of RUN other than
 * MPI_Init and MPI_Finalize. The caller frees it with run_free(). Sites are joined if the first
 * DEPTH frames of their call stacks are the same; with a DEPTH of 0, all sites of one MPI function
 * are. */
struct run *run_sites_to_depth(const struct run *run, unsigned depth);

/* Frees the per-rank statistics of every call site. Each call site keeps its spread over ranks. */
void run_drop_per_rank(struct run *run);

/* Frees the call logs of RUN, and the callers of its call sites. */
void run_drop_logs_and_callers(struct run *run);

/* Returns roughly how many bytes of JSON the stack samples and the trace of RUN take. */
size_t run_sample_and_trace_bytes(const struct run *run);

/* Frees the stack samples and the trace of RUN, and sets lacks_samples_and_trace if it had
 * either. */
void run_drop_samples_and_trace(struct run *run);

/* Returns whether both runs have a rank of the same number, and so cannot be pieces of one run. */
bool run_shares_rank(struct run *run, const struct run *other);

/* Moves the ranks, call sites and all else of MORE into SUM; the caller still frees MORE. The two
 * must have no rank in common, and run_join_sites() must have been called for MORE. Once SUM has
 * more than MAX_RANKS_WITH_STATS ranks, it loses its per-rank statistics. */
void run_merge(struct run *sum, struct run *more);

/* Sorts the ranks, per-rank statistics and event logs of RUN by rank, and its call sites by
 * descending time. This is what other functions mean by a sorted run. */
void run_sort(struct run *run);

/* Returns the rank with the number RANK, or NULL if it is missing. RUN must be sorted. */
const struct rank *run_find_rank(const struct run *run, uint32_t rank);

/* Returns the rank with the highest peak of memory. That peak is 0 if none is known. */
const struct rank *run_rank_with_most_memory(const struct run *run);

/* Returns a new array with the names of the Slurm steps that the ranks ran in, each once. The array
 * is empty outside Slurm. The caller unrefs it, and does not free the names. */
GPtrArray *run_steps(const struct run *run);

/* Returns a new array of struct function for the MPI functions of RUN, by descending time. MPI_Init
 * and MPI_Finalize are among them. The caller unrefs the array. */
GArray *run_functions(const struct run *run);

/* Returns the histogram of the sizes of all calls in RUN whose function is of CLASS. */
struct sizes run_sizes(const struct run *run, enum call_class class);

/* Returns how many of the ranks that left data never reached MPI_Finalize. */
uint32_t run_unfinished_ranks(const struct run *run);

/* Returns how many ranks hang in MPI_Finalize. */
uint32_t run_ranks_in_finalize(const struct run *run);

/* Returns on how many hosts the ranks ran. */
uint32_t run_host_count(const struct run *run);

/* Returns whether MPI_Pcontrol has made the ranks' times unfit for comparing: some rank was paused,
 * and some rank was measured for less than half as long as another. */
bool run_has_unequal_intervals(const struct run *run);

/* Returns whether the time of any call site is an estimate, from timing only some of its calls. */
bool run_has_estimates(const struct run *run);

/* Returns whether any rank is still running. */
bool run_is_running(const struct run *run);

/* Returns whether the times of any rank are only lower bounds. */
bool run_is_lower_bound(const struct run *run);

/* Returns whether RUN has all its ranks, each got through MPI_Finalize, and there is no caveat. */
bool run_is_complete(const struct run *run);
