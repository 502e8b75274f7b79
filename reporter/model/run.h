/* A run: one MPI_COMM_WORLD, or as much of it as has been seen. */
#pragma once

#include "reporter/model/current_call.h"
#include "reporter/model/matrix.h"
#include "reporter/model/stacks.h"
#include "reporter/model/timeline.h"
#include "reporter/model/trace.h"

enum {
	MAX_RANKS_WITH_STATS = 1024
};

/* Where a rank may run, as of the end of MPI_Init. What is unknown is NULL or 0. */
struct binding {
	const char *cpu_list; /* such as "0-3,8" */
	uint32_t cpus;
	uint32_t host_cpus;
	uint32_t threads; /* that OpenMP is to run on those CPUs */
};

struct rank {
	uint32_t rank;
	const char *host;
	const char *program;
	const char *step; /* Slurm's name for it, such as "4" or "batch"; NULL if there is none */
	bool finalized;
	bool is_running;
	bool is_lower_bound; /* nobody saw it end, so its times stop at the last sign of life */
	double elapsed_s;
	double paused_s;	/* what MPI_Pcontrol left out of that */
	double suspended_s;	/* left out too */
	double mpi_s;		/* of the thread that started MPI */
	double other_threads_s; /* in MPI calls too */
	/* These two are of the thread that started MPI. */
	uint32_t partners; /* how many ranks it has named in messages */
	bool uses_any_source;
	struct binding binding;
	struct current_call current_call;
};

/* Why a run's figures cannot be taken as they stand, though all of its ranks may have finished. */
enum caveat {
	CAVEAT_UNSEEN_CALLS = 1 << 0,
	CAVEAT_MIXED_RANKS = 1 << 1,
	CAVEAT_UNSEEN_SUSPENSION = 1 << 2,
	CAVEAT_LIMIT = 1 << 3,
};

/* Its name in a profile, and a clause that explains it. */
const char *caveat_name(enum caveat caveat);
const char *caveat_explanation(enum caveat caveat);

struct run {
	/* These three identify the run. Repeat counts earlier runs of the same id and size. */
	const char *id;
	uint32_t size;
	uint32_t repeat;

	/* These describe its lowest rank. */
	const char *program;
	const char *command;
	const char *mpi;
	const char *mpip;  /* that variable, or NULL */
	uint32_t launched; /* how many tasks its launcher started; 0 if unknown */

	int64_t start_unix_s;
	uint32_t cpus;
	unsigned caveats;
	GArray *ranks;	  /* of struct rank */
	GPtrArray *sites; /* of struct call_site */
	struct matrix matrix;
	struct timeline timeline;

	/* From the options `sample` and `trace`; NULL without them. */
	struct stacks *stacks;
	struct trace *trace;
	struct frames frames;
	bool has_dropped_options; /* there was no room for those */

	/* Private, and built when the run is first merged into. */
	GHashTable *site_by_key;
	GHashTable *rank_numbers;
	uint32_t lowest_rank;
};

struct function {
	const char *name;
	struct call_stats stats;
};

typedef struct run run_t;
struct run *run_new(void);
void run_free(struct run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(run_t, run_free)

#define run_rank(run, index) (&g_array_index((run)->ranks, struct rank, index))
#define run_site(run, index) ((struct call_site *)(run)->sites->pdata[index])

static inline double rank_work_s(const struct rank *rank)
{
	return rank->elapsed_s - rank->mpi_s;
}

/* From the end of its MPI_Init to its MPI_Finalize or its death, by the wall clock. */
static inline double rank_wall_s(const struct rank *rank)
{
	return rank->elapsed_s + rank->paused_s + rank->suspended_s;
}

/* Whether it has entered MPI_Finalize, and has not come back in more than a moment. */
bool rank_hangs_in_finalize(const struct rank *rank);

/* Joins the sites that have come to be the same, through threads or through resolved lines. */
void run_join_sites(struct run *run);

/* A sorted run that has nothing but copies of RUN's sites between Init and Finalize, joined where
 * their first DEPTH places are the same. */
struct run *run_sites_to_depth(const struct run *run, unsigned depth);

/* Keeps only the spread over ranks of each site. */
void run_drop_per_rank(struct run *run);

/* About how many bytes of JSON its samples and trace take. */
size_t run_options_bytes(const struct run *run);
void run_drop_options(struct run *run);

bool run_shares_rank(struct run *run, const struct run *other);

/* Moves the ranks and sites of MORE, which has other ranks and folded sites, into SUM. */
void run_merge(struct run *sum, struct run *more);

/* Sorts ranks and cells by number, and sites by falling time. */
void run_sort(struct run *run);

/* RUN is sorted. NULL if that rank was not seen. */
const struct rank *run_find_rank(const struct run *run, uint32_t rank);

/* The steps that its ranks ran in, each once. */
GPtrArray *run_steps(const struct run *run);

/* The sites summed by function, by falling time. An array of struct function. */
GArray *run_functions(const struct run *run);

/* The sizes of all its calls of a class with bytes. */
struct sizes run_sizes(const struct run *run, enum call_class class);

/* How many ranks never reached MPI_Finalize, and how many stay in it. */
uint32_t run_unfinished_ranks(const struct run *run);
uint32_t run_ranks_in_finalize(const struct run *run);
uint32_t run_host_count(const struct run *run);
/* Whether some rank was paused, and some rank measured for less than half as long as another. */
bool run_has_unequal_intervals(const struct run *run);
bool run_has_estimates(const struct run *run);
bool run_is_running(const struct run *run);
bool run_is_lower_bound(const struct run *run);
bool run_is_complete(const struct run *run);
