/* What the job option `trace` has recorded in a run (one MPI_COMM_WORLD): a log of each rank's MPI
 * calls, timed in ticks of its own node's clock. analysis/trace/ puts the logs on one clock, and
 * pairs receives with their sends. */
#pragma once

#include "common/rank_sections.h"
#include "reporter/model/frames.h"

/* An MPI call, or one of the messages of a call that deals with several. It is decoded from a
 * struct rank_event (common/rank_sections.h). The members from `comm` to `ordinal` describe a
 * message, and so mean something only from the kind RANK_EVENT_SEND on. */
struct trace_event {
	/* `start` and `end` are those of the call, in ticks since the log's origin. `mark` is the
	 * `detail` of struct rank_event, and depends on the kind. It is the number of calls for
	 * RANK_EVENT_POLLS, and an id that all members share for RANK_EVENT_COLLECTIVE. If
	 * event_has_posting(), it is the time of the posting, in ticks since the origin. `bytes` is
	 * the size of the data. */
	uint64_t start, end, mark, bytes;
	uint32_t frame; /* the index in the run's frames of the function and its caller */
	/* An id of the communicator that all its members share, and the other end of the message:
	 * RANK_PEER_FIRST plus its rank in MPI_COMM_WORLD, or a lower value if that is unknown. */
	uint32_t comm, peer;
	int32_t tag;
	/* The message's number among those with the same ends, communicator and tag. It counts from
	 * 1, and is 0 if unknown. */
	uint32_t ordinal;
	uint16_t thread; /* counted within the rank; 0 is the thread that initialised MPI */
	/* An enum rank_event_kind, and bits of enum rank_event_flag. */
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

/* The time that one call site (an MPI function at one source location) has lost by receiving before
 * the sender had begun to send. It covers only the calls for which the matching sends are in the
 * trace too. */
struct late_sender {
	const char *name; /* of the receiving MPI function */
	struct location location;
	uint64_t count;	    /* of those calls */
	double seconds;	    /* their time in all */
	double late_s;	    /* the part of `seconds` before the last matching send began */
	uint32_t late_rank; /* the sender that caused the largest part of late_s */
};

struct trace {
	GArray *logs;	      /* of struct event_log */
	uint64_t event_count; /* in all logs */
	/* late_senders_find() fills in the rest, once the run has all its ranks. Until then they
	 * are empty, 0 and NAN. */
	GArray *late_senders; /* of struct late_sender, by descending late_s */
	uint64_t unpaired;    /* the number of receives whose sends are not known */
	double clock_error_s; /* how far two nodes' aligned clocks may be apart; NAN if unknown */
};

/* These macros give a pointer to one log, and to one late sender. */
#define trace_log(trace, index) (&g_array_index((trace)->logs, struct event_log, index))
#define trace_late_sender(trace, index)                                                            \
	(&g_array_index((trace)->late_senders, struct late_sender, index))

/* Returns a new trace without logs. The caller frees it with trace_free(), which does not accept
 * NULL. */
struct trace *trace_new(void);
void trace_free(struct trace *trace);

/* Adds LOG to TRACE, which takes over the log's array of events. */
void trace_add(struct trace *trace, struct event_log log);

/* Moves the logs of MORE into SUM; the caller still frees MORE. NUMBERS is the result of
 * frames_merge(), and maps the frame indexes of MORE to those of SUM. */
void trace_merge(struct trace *sum, struct trace *more, const uint32_t *numbers);

/* Returns how many events all ranks have dropped. */
uint64_t trace_dropped(const struct trace *trace);
