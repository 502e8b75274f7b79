/* What the job option `trace` has recorded in a run: a log of events for each rank, on that rank's
 * own clock. analysis/trace/ puts the logs on one clock, and pairs receives with their sends. */
#pragma once

#include "common/rank_sections.h"
#include "reporter/model/frames.h"

/* An MPI call, or one of the messages of a call that deals with several. Its members mean what they
 * do in struct rank_event (common/rank_sections.h), except as noted here. */
struct trace_event {
	/* These times are in ticks since the log's origin, and so is a mark that is a time. */
	uint64_t start, end, mark, bytes;
	uint32_t
		frame; /* the function and where it was called, as an index into the run's frames */
	uint32_t comm, peer;
	int32_t tag;
	uint32_t ordinal;
	uint16_t thread; /* counted within the rank; 0 is the thread that initialised MPI */
	uint8_t kind, flags;
};

/* Returns whether EVENT is about a receive, so that its mark is when that receive was posted. */
static inline bool event_has_posting(const struct trace_event *event)
{
	return event->kind >= RANK_EVENT_POST;
}

/* The events of one rank. A long run keeps only its first and its latest events. */
struct event_log {
	uint32_t rank;
	/* The moment when MPI_Init returned, on the node's tick counter and by the time of day. */
	uint64_t origin_ticks, origin_unix_ns;
	double tick_s;	  /* the length of a tick */
	uint64_t dropped; /* how many events are missing between the first and the latest */
	GArray *events;	  /* of struct trace_event, in the order in which their calls returned */
};

/* Gives a pointer to the event INDEX of LOG. */
#define log_event(log, index) (&g_array_index((log)->events, struct trace_event, index))

/* The time that one call site has lost by receiving before the sender had begun to send. It covers
 * only the calls for which the matching sends are in the trace too. */
struct late_sender {
	const char *name; /* of the receiving MPI function */
	struct location location;
	uint64_t count;	    /* of those calls */
	double seconds;	    /* their time in all */
	double late_s;	    /* the part of that which passed before the last send had begun */
	uint32_t late_rank; /* the sender that caused the largest part of late_s */
};

struct trace {
	GArray *logs;	      /* of struct event_log */
	uint64_t event_count; /* in all logs */
	/* The rest is filled in by analysis/trace/late_senders.h, once the run has all its ranks.
	 */
	GArray *late_senders; /* of struct late_sender, by descending late_s */
	uint64_t unpaired;    /* the number of receives whose sends are not known */
	double clock_error_s; /* how far two nodes' aligned clocks may be apart; NAN if unknown */
};

/* These macros give a pointer to one log, and to one late sender. */
#define trace_log(trace, index) (&g_array_index((trace)->logs, struct event_log, index))
#define trace_late_sender(trace, index)                                                            \
	(&g_array_index((trace)->late_senders, struct late_sender, index))

/* Returns a new trace without logs. The caller frees it with trace_free(). */
struct trace *trace_new(void);
void trace_free(struct trace *trace);

/* Adds LOG to TRACE, which takes over its array of events. */
void trace_add(struct trace *trace, struct event_log log);

/* Moves the logs of MORE into SUM. NUMBERS is the result of frames_merge(), and maps the frame
 * indexes of MORE to those of SUM. */
void trace_merge(struct trace *sum, struct trace *more, const uint32_t *numbers);

/* Returns how many events all ranks have dropped. */
uint64_t trace_dropped(const struct trace *trace);
