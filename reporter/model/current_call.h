/* Where one rank is, or was when it ended, and whom it waits for there. */
#pragma once

#include "reporter/model/call_site.h"

/* The messages that a rank has posted to and from another. The counts wrap. */
struct peer {
	uint32_t rank;
	uint32_t sends, receives;
	bool awaits_send, awaits_receive; /* the call in progress has such a request */
};

struct current_call {
	/* The call that the rank is in, or else its last. NULL if it has finished, or if its calls
	 * were not being recorded. */
	const char *name;
	struct location location;
	bool is_inside;
	bool is_of_other_thread; /* the thread that started MPI is outside */
	double seconds;		 /* in the call, or since it; NAN if unknown */

	GArray *waiting_for; /* of uint32_t, rising; NULL if no peer is known */
	bool waits_for_any;
	bool waits_for_others; /* peers that cannot be named */
	bool is_sure;	       /* of each rank in waiting_for; else only of one of all these */

	/* Of struct peer, by rank. NULL if the counts are not exact, or no longer needed. */
	GArray *peers;
	bool receives_from_any; /* so it may have posted more receives than those */
};

#define awaited_rank(current, index) g_array_index((current)->waiting_for, uint32_t, index)

void current_call_clear(struct current_call *current);

/* The row for RANK, or NULL. */
struct peer *current_call_peer(const struct current_call *current, uint32_t rank);

struct run;

/* Takes the peers that have done their part out of each wait, and drops the counts. RUN is sorted,
 * and has all the ranks that it will get. */
void current_calls_resolve_waits(struct run *run);
