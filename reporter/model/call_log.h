/* The excerpts that one rank has kept of its main thread's calls (common/rank_waiting.h), joined
 * where they overlap. The main thread is the one that initialised MPI. analysis/waiting/ works out
 * from the logs of a run (one MPI_COMM_WORLD) who has waited for whom. They are then freed, so only
 * a job's parts have them. */
#pragma once

#include "common/rank_waiting.h"
#include "reporter/util/arrays.h"

/* A log's times are below this, so that no sum of two overflows. */
#define MAX_LOGGED_TICKS (UINT64_C(1) << 62)
/* The numbers of messages wrap at this many bits. */
#define LINK_NUMBER_MASK UINT32_C(0x7fffffff)

/* A peer of a call, or its instance of a collective: see rank_excerpt_link(). */
struct call_link {
	uint32_t peer, number;
};

/* A part stores these numbers, so they must not change. */
enum logged_call_flag {
	CALL_FOLLOWS_GAP = 1 << 0, /* the log may lack calls before this one */
	/* It is no call, but the moment at which an excerpt begins or ends. Its call site, if it
	 * has one, is that of the call before. */
	CALL_IS_MARK = 1 << 1,
	CALL_IS_POLLS = 1 << 2, /* it is a series of short polls */
	CALL_FLAGS = (1 << 3) - 1,
};

struct logged_call {
	uint64_t start_ticks, ticks; /* on the counter of the rank's node */
	uint32_t site_id;	     /* one of a call site's `ids`, or 0 */
	uint8_t link_count, flags;
};

struct call_log {
	uint32_t rank;
	uint64_t origin_ticks; /* when MPI_Init returned */
	double tick_s;
	bool reaches_end; /* the rank has made no call between the last one here and MPI_Finalize */
	bool lacks_messages; /* other threads have posted messages, or some were not counted */
	/* Whether the numbers of its sends, and of its receives, are those at the other end too. A
	 * receive from MPI_ANY_SOURCE, for example, is counted for no peer. */
	bool counts_sends, counts_receives;
	GArray *calls; /* of struct logged_call, in order of time */
	GArray *links; /* of struct call_link: those of the first call, then those of the next */
};

/* Returns an empty array of struct call_log, which frees the logs' arrays along with itself. */
GArray *call_logs_new(void);

/* Moves the logs of *MORE to *SUM, and leaves *MORE NULL. Either may be NULL for none. */
void call_logs_merge(GArray **sum, GArray **more);

/* Returns how many calls and links LOGS have in all. LOGS may be NULL. */
size_t call_logs_size(const GArray *logs);
