/* What the rules share while they look at one run. */
#pragma once

#include "reporter/analysis/findings/findings.h"
#include "reporter/util/text_buffer.h"

/* A loss counts from this share of its run, and this many seconds. */
#define NOTABLE_SHARE 0.1
#define NOTABLE_S 0.1

/* Unless their names say otherwise, all times are means over the workers. */
struct cost {
	const struct call_site *site;
	enum call_class class; /* for a completion, that of the requests which it mostly has */
	double seconds;	       /* of the threads that started MPI */
	double waiting_s;      /* the part of that which late ranks explain */
	bool is_split;	       /* so that part was measured, and not inferred */
};

struct analysis {
	const struct run *run;
	GPtrArray *findings;
	struct text_buffer *out; /* keeps the words that go into a finding */
	double span_s;

	/* The rest is filled in by workload_measure(). */
	GArray *workers; /* of struct rank: all but those that wait by design */
	GArray *servers; /* the ranges of those */
	const struct rank *busiest;
	double mean_work_s;
	GArray *costs;		   /* of struct cost */
	double fixed_imbalance_s;  /* the busiest worker's lead over the mean */
	double moving_imbalance_s; /* further waiting, for ranks that are late in turn */
	bool moving_is_measured;
	double slowest_io_s; /* of the worker that spends longest on files */
};

#define analysis_worker(analysis, index) (&g_array_index((analysis)->workers, struct rank, index))
#define analysis_cost(analysis, index) (&g_array_index((analysis)->costs, struct cost, index))

static inline double cost_transfer_s(const struct cost *cost)
{
	return cost->seconds - cost->waiting_s;
}

bool loss_is_notable(const struct analysis *analysis, double lost_s);

/* Adds a finding that LOST_S of the run's length are lost. It keeps copies of the texts. */
struct finding *add_finding(struct analysis *analysis, const char *kind, double lost_s,
			    const char *evidence, const char *next_step);

/* These return text that lasts as long as the inquiry. */
#define phrase(analysis, ...) keep((analysis)->out, g_strdup_printf(__VA_ARGS__))
const char *phrase_of_call(struct analysis *analysis, const char *name,
			   const struct location *location);
const char *phrase_of_ranks(struct analysis *analysis, const GArray *ranges);
const char *phrase_of_share(struct analysis *analysis, double share);

static inline void finding_name_site(struct finding *finding, const struct call_site *site)
{
	if (site) {
		finding->call = site->name;
		finding->location = site->location;
	}
}

/* In workload.c. The first returns false if the workers are too few to compare. */
bool workload_measure(struct analysis *analysis);
double workload_transfer_s(const struct analysis *analysis, enum call_class class);
/* The site of that class with the most transfer time, or NULL. */
const struct cost *workload_costliest(const struct analysis *analysis, enum call_class class);

/* The rules. Each adds what it finds. The first two need no workload. */
bool find_stuck(struct analysis *analysis);
void find_binding(struct analysis *analysis);
void find_imbalance(struct analysis *analysis);
void find_costly_calls(struct analysis *analysis);
void find_placement(struct analysis *analysis);

/* For a world of one rank, if its job has TWINS like it, itself included. */
void find_singletons(struct analysis *analysis, unsigned twins);

/* For the ranks that belong to no run, as they never came back from MPI_Init. RUNS_CORE_S is the
 * core time of the job's runs. Returns a new finding, or NULL. */
struct finding *find_stuck_in_init(const struct profile *profile, double runs_core_s);
