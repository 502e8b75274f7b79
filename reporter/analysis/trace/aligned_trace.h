/* The course of a traced run: all its calls on one clock, and each receive paired with its send. */
#pragma once

#include "reporter/model/run.h"

/* Every moment of a visit takes this long, so that a picture can tell them apart. */
#define EVENT_NS 2.0

/* One thread of one rank. */
struct track {
	const struct event_log *log;
	unsigned thread;
	unsigned clock; /* the ranks of a host share one */
	struct span *first, *last;
};

/* One call. Times are whole nanoseconds since the first rank began. */
struct span {
	struct track *track;
	struct span *next; /* of its track */
	struct aligned_event *first, *last;
	double start_ns, end_ns;
	bool has_begun; /* private */
};

/* One event. */
struct aligned_event {
	const struct trace_event *raw;
	struct span *span;
	struct aligned_event *next; /* of its visit */
	/* For a receive or a probe, the send; for a send, the receive. NULL if it is not known. */
	struct aligned_event *partner;
	const struct aligned_event
		*post;	   /* for a receive: where another call posted it, if that is known */
	unsigned position; /* in its visit */
};

struct aligned_trace {
	const struct run *run;
	GPtrArray *tracks;	      /* by rank */
	struct aligned_event *events; /* the events of the first log, then those of the next */
	struct span *spans;
	size_t event_count, span_count;
	unsigned clock_count;
	uint64_t unpaired;     /* receives */
	double clock_error_ns; /* NAN if it is unknown */
	double most_delay_ns; /* that a call's end was put off, to come after its messages' sends */
};

typedef struct aligned_trace aligned_trace_t;

/* RUN is sorted, and has a trace. */
struct aligned_trace aligned_trace_of(const struct run *run);
void aligned_trace_clear(struct aligned_trace *aligned);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(aligned_trace_t, aligned_trace_clear)

static inline bool event_awaits_send(const struct aligned_event *event)
{
	return event->raw->kind == RANK_EVENT_RECEIVE || event->raw->kind == RANK_EVENT_FOUND;
}

static inline uint32_t event_rank(const struct aligned_event *event)
{
	return event->span->track->log->rank;
}

/* A send lies at the start of its call, and a receive at the end. */
static inline double event_ns(const struct aligned_event *event)
{
	const struct span *span = event->span;

	if (event->raw->kind == RANK_EVENT_SEND)
		return span->start_ns + EVENT_NS * event->position;
	return span->end_ns - EVENT_NS * (span->last->position + 1 - event->position);
}

/* The steps of aligned_trace_of(), each in a file of its name. */
void pairing_find_partners(struct aligned_trace *aligned);
/* OFFSETS_NS is the first guess of what to add to each clock. */
void clocks_align(struct aligned_trace *aligned, const double *offsets_ns);
void causality_enforce(struct aligned_trace *aligned);
