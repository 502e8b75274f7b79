/* The aligned trace of a run (one MPI_COMM_WORLD). With the job option `trace`, each rank logs its
 * MPI calls by its own node's clock (model/trace.h). This module puts all those logs on one clock,
 * and pairs each receive with its send. `show --timeline` and the search for late senders
 * (late_senders.h) read the result.
 *
 * A "track" is one thread of one rank, and has a list of spans. A "span" is one MPI call, and has a
 * list of events. An "event" is one record of the log: a call has one for each message that it
 * deals with, and at least one. */
#pragma once

#include "reporter/model/run.h"
#include "reporter/util/ranges.h"

/* Each event of a span is given this much time, so that a timeline viewer can tell them apart. */
#define EVENT_NS 2.0

struct track {
	const struct event_log *log; /* of the track's rank */
	unsigned thread;	     /* 0 is the thread that started MPI */
	unsigned clock;		     /* the index of its clock, which the ranks of a host share */
	struct span *first, *last;
};

struct span {
	struct track *track;
	struct span *next; /* the track's next call, or NULL */
	struct aligned_event *first, *last;
	/* These are whole nanoseconds since the first rank returned from MPI_Init. */
	double start_ns, end_ns;
	bool has_begun; /* private to causality.c: start_ns is final */
};

struct aligned_event {
	const struct trace_event *record; /* the record in the rank's log */
	struct span *span;
	struct aligned_event *next; /* the span's next event, or NULL */
	/* For a receive, or a probe such as MPI_Probe, this is the send. For a send, it is the
	 * receive. It is NULL if the other end is not known. */
	struct aligned_event *partner;
	/* For a receive that an earlier call such as MPI_Irecv posted, this is the event of that
	 * posting. It is NULL for any other event, and if the posting is not in the log. */
	const struct aligned_event *post;
	unsigned position; /* among the events of its span, from 0 */
};

struct aligned_trace {
	const struct run *run;
	GPtrArray *tracks;	      /* of struct track, in the order of their ranks */
	struct aligned_event *events; /* the events of the first rank's log, then of the next */
	struct span *spans;
	size_t event_count, span_count;
	unsigned clock_count;
	uint64_t unpaired; /* the number of receives whose send is not known */
	/* How far the clocks may still be apart. It is 0 if there is one clock, and NAN if the
	 * messages do not tell. */
	double clock_error_ns;
	/* The maximum by which a call's end was put off to make the call end after the sends of its
	 * messages began. */
	double max_delay_ns;
};

typedef struct aligned_trace aligned_trace_t;

/* Builds the aligned trace of RUN, which must have been through run_sort(), have a `trace`, and
 * outlive the result. The caller frees the result with aligned_trace_clear(). */
struct aligned_trace aligned_trace_of(const struct run *run);

/* Frees what TRACE holds. g_auto(aligned_trace_t) calls this at the end of the scope. */
void aligned_trace_clear(struct aligned_trace *trace);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(aligned_trace_t, aligned_trace_clear)

/* Returns whether EVENT cannot happen before its send: a completed receive or probe. */
static inline bool event_awaits_send(const struct aligned_event *event)
{
	return event->record->kind == RANK_EVENT_RECEIVE || event->record->kind == RANK_EVENT_PROBE;
}

/* Returns the rank that logged EVENT. */
static inline uint32_t event_rank(const struct aligned_event *event)
{
	return event->span->track->log->rank;
}

/* Returns the time at which to show EVENT. Only whole calls are timed, so a send is put at the
 * start of its call, and any other event at the end. The events of one call lie EVENT_NS apart. */
static inline double event_ns(const struct aligned_event *event)
{
	const struct span *span = event->span;

	if (event->record->kind == RANK_EVENT_SEND)
		return span->start_ns + EVENT_NS * event->position;
	return span->end_ns - EVENT_NS * (span->last->position + 1 - event->position);
}

/* The part of a trace that is to be shown. */
struct trace_selection {
	const GArray *ranks; /* a set of ranks as in util/ranges.h, or NULL for all ranks */
	/* In seconds since the first rank returned from MPI_Init. to_s may be INFINITY. */
	double from_s, to_s;
};

/* Returns whether SPAN is of a selected rank, and overlaps the selected time. */
static inline bool trace_selection_has(const struct trace_selection *selection,
				       const struct span *span)
{
	return (!selection->ranks || ranges_contain(selection->ranks, span->track->log->rank)) &&
	       span->end_ns >= selection->from_s * 1e9 && span->start_ns <= selection->to_s * 1e9;
}

/* The rest are the steps of aligned_trace_of(), in their order. Nothing else should call them. */

/* Sets the partner and the post of each event, and counts the unpaired receives (pairing.c). */
void pairing_find_partners(struct aligned_trace *trace);

/* Moves all spans onto one clock, and sets clock_error_ns (clocks.c). OFFSETS_NS has a first guess
 * of what to add to each clock. */
void clocks_align(struct aligned_trace *trace, const double *offsets_ns);

/* Delays the calls that would still end before a message of theirs was sent, and sets max_delay_ns
 * (causality.c). The function undoes any pairing that contradicts the order of events. */
void causality_enforce(struct aligned_trace *trace);
