/* What the option `trace` has recorded, as each rank saw it. course.h puts the ranks together. */
#pragma once

#include "common/rank_sections.h"
#include "reporter/model/frames.h"

/* As struct rank_event. Its times, and the mark of a receive, are ticks since the rank's origin. */
struct trace_event {
	uint64_t start, end, mark, bytes;
	uint32_t frame, comm, peer;
	int32_t tag;
	uint32_t ordinal;
	uint16_t thread; /* 0 is the one that started MPI */
	uint8_t kind, flags;
};

static inline bool event_has_posting(const struct trace_event *event)
{
	return event->kind >= RANK_EVENT_POST;
}

struct event_log {
	uint32_t rank;
	uint64_t origin_ticks, origin_unix_ns;
	double tick_s;
	uint64_t dropped; /* events between the first and the latest */
	GArray *events;	  /* in the order in which their calls returned */
};

#define log_event(log, index) (&g_array_index((log)->events, struct trace_event, index))

/* A site's traced calls that received messages whose sends were traced too. */
struct late_sender {
	const char *name;
	struct location location;
	uint64_t count;
	double seconds;
	double late_s;	    /* the part of that before the last sender had begun */
	uint32_t late_rank; /* the sender that caused most of it */
};

struct trace {
	GArray *logs;
	uint64_t event_count;
	/* These are worked out when the run is whole. */
	GArray *late_senders; /* of struct late_sender, by falling loss */
	uint64_t unpaired;    /* receives whose sends are not known */
	double clock_error_s; /* how far two nodes' clocks may still be apart; NAN if unknown */
};

#define trace_log(trace, index) (&g_array_index((trace)->logs, struct event_log, index))
#define trace_late_sender(trace, index)                                                            \
	(&g_array_index((trace)->late_senders, struct late_sender, index))

struct trace *trace_new(void);
void trace_free(struct trace *trace);

/* Takes over the events of LOG. */
void trace_add(struct trace *trace, struct event_log log);

/* Moves the logs of MORE into SUM. NUMBERS is from frames_merge(). */
void trace_merge(struct trace *sum, struct trace *more, const uint32_t *numbers);

uint64_t trace_dropped(const struct trace *trace);
