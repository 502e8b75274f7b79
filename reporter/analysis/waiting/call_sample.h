/* A sample of the MPI calls of a run (one MPI_COMM_WORLD), from which their waiting is worked out.
 * It is made from the ranks' call logs (model/call_log.h), or from a trace. It has only the calls
 * of the threads that initialised MPI.
 *
 * - A "series" is an unbroken series of one rank's calls.
 * - A "post" is a call that starts a send, a receive or a collective, whether or not it also waits.
 * - A call's "release" is the moment at which the last rank that it needs has posted its part.
 * - Its "waiting" is its time before that moment, and the rest is its "transfer". */
#pragma once

#include "reporter/model/run.h"

struct sampled_call {
	double start_s, end_s;	/* on the clock of its series */
	struct call_site *site; /* NULL if it is unknown */
	const struct call_traits *traits;
	const struct call_link *links;
	uint8_t link_count, flags; /* of enum logged_call_flag */

	/* The steps in steps.h set the rest. */
	bool is_off_node; /* a rank that it needs is on another node */
	/* Its waiting lies between these. They differ where the sample lacks the calls of a rank it
	 * needs. */
	double min_wait_s, max_wait_s;
	/* The series of the rank that it has waited for, or NULL if there is none. */
	const struct series *releaser;
	/* For how many seconds of its site's waiting each second of its own stands. */
	double weight;
	/* How long its rank's work before such a call, and its waiting in it, last at least, as a
	 * rule. */
	double steady_work_s, steady_wait_s;
	/* The share of its waiting that varying work has caused, then or earlier. */
	double varying_share;
};

struct series {
	const struct sampled_rank *rank;
	/* Times can be compared only between series with the same clock. The first and the last
	 * call may be marks. */
	unsigned clock;
	struct sampled_call *first, *last;
	bool reaches_end; /* the rank has made no later call */
};

struct sampled_rank {
	uint32_t rank;
	const char *host;
	bool counts_sends, counts_receives, lacks_messages; /* as in struct call_log */
	GArray *calls; /* of struct sampled_call, in order of time */
	GArray *links; /* holds those of the calls */
	GArray *series;
};

struct call_sample {
	const struct run *run;
	GPtrArray *ranks;    /* of struct sampled_rank */
	GHashTable *by_rank; /* private */
	unsigned clock_count;
};

typedef struct call_sample call_sample_t;

/* Returns a sample of RUN without any ranks, which the caller frees with call_sample_free(). */
struct call_sample *call_sample_new(const struct run *run);
void call_sample_free(struct call_sample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(call_sample_t, call_sample_free)

/* Adds RANK without any calls, and returns it. Returns NULL if the run lacks it, or the sample has
 * it already. The caller appends calls and their links, and then calls sampled_rank_finish(). */
struct sampled_rank *call_sample_add_rank(struct call_sample *sample, uint32_t rank);

/* Sets the `links` and `traits` of the calls of RANK, and divides them into series, all on clock 0.
 * REACHES_END is for the last of those. */
void sampled_rank_finish(struct sampled_rank *rank, bool reaches_end);

/* Returns the rank that is the peer PEER of a link, or NULL if the sample lacks it. */
const struct sampled_rank *call_sample_peer(const struct call_sample *sample, uint32_t peer);

/* Returns the last series of RANK that is on CLOCK and has begun by AT_S, or NULL. */
const struct series *sampled_rank_series_at(const struct sampled_rank *rank, unsigned clock,
					    double at_s);

/* Returns the last call of SERIES that has started by AT_S, or else its first. */
const struct sampled_call *series_call_at(const struct series *series, double at_s);

/* Returns whether SERIES has all of its rank's calls from its start until AT_S. */
static inline bool series_lasts_until(const struct series *series, double at_s)
{
	return series->reaches_end || series->last->end_s >= at_s;
}

static inline double call_length_s(const struct sampled_call *call)
{
	return call->end_s - call->start_s;
}

/* CALL must not be the first of its series. */
static inline double call_work_before_s(const struct sampled_call *call)
{
	return call->start_s - call[-1].end_s;
}

static inline double call_release_s(const struct sampled_call *call)
{
	return call->start_s + call->min_wait_s;
}

/* Returns how much of the time from FROM_S to TO_S lies between START_S and END_S. */
static inline double overlap_s(double from_s, double to_s, double start_s, double end_s)
{
	return MAX(MIN(to_s, end_s) - MAX(from_s, start_s), 0);
}

/* Returns how much of the work before CALL is varying, as far as it lies between FROM_S and TO_S.
 */
static inline double call_varying_work_s(const struct sampled_call *call, double from_s,
					 double to_s)
{
	return CLAMP(call_work_before_s(call) - call->steady_work_s, 0,
		     overlap_s(from_s, to_s, call[-1].end_s, call->start_s));
}

/* Returns whether the links of CALL are of messages or a collective that it starts. */
static inline bool call_posts(const struct sampled_call *call)
{
	return call->traits->class != CALL_COMPLETION && call->traits->class != CALL_POLL &&
	       !call->traits->probes;
}

static inline bool link_is_collective(const struct call_link *link)
{
	return link->peer >= RANK_PEER_COLLECTIVE;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared as variables. */

/* These macros start loops over all series of a sample, the calls of a series, and the links of a
 * call. */
#define sample_for_each_series(series_name, sample)                                                \
	pointers_for_each(const struct sampled_rank, series_name##_rank, (sample)->ranks)          \
		array_for_each(struct series, series_name, series_name##_rank->series)
#define series_for_each_call(call, series)                                                         \
	for (struct sampled_call *call = (series)->first; call <= (series)->last; call++)
#define call_for_each_link(link, call)                                                             \
	for (const struct call_link *link = (call)->links;                                         \
	     link && link < (call)->links + (call)->link_count; link++)

/* NOLINTEND(bugprone-macro-parentheses) */
