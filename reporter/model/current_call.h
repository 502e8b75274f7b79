/* The current call of a rank is the MPI call that it is in, or was in last, at the moment when it
 * ended or was looked at. This is how the report of a hung or killed job can say where each rank
 * was, and for which other ranks it was waiting. */
#pragma once

#include "reporter/model/call_site.h"

/* The point-to-point messages that a rank has posted to and from one other rank, its peer. */
struct peer {
	uint32_t rank;		  /* the peer's, in MPI_COMM_WORLD */
	uint32_t sends, receives; /* since MPI_Init; these wrap round */
	/* Whether the current call waits for a send to the peer, and for a receive from it. */
	bool awaits_send, awaits_receive;
};

struct current_call {
	/* The MPI function. It is NULL if the rank has finished with MPI, or if MPI_Pcontrol had
	 * paused the recording; the location and the waits then mean nothing. */
	const char *name;
	struct location location;
	bool is_inside; /* the rank is in the call; otherwise the call is the last that returned */
	/* The thread that initialised MPI is in no call, so this is the call of another thread. */
	bool is_of_other_thread;
	double seconds; /* in the call, or since it returned; NAN if unknown */

	/* The ranks that the call waits for, as uint32_t in ascending order; NULL, and never empty,
	 * if none is known. */
	GArray *waiting_for;
	bool waits_for_any; /* the call also waits for a receive from MPI_ANY_SOURCE */
	/* The call also waits for peers that cannot be named, as in a collective. */
	bool waits_for_others;
	/* If true, every rank in waiting_for holds the call up. If false, all that is known is that
	 * the call is held up by at least one of those ranks, MPI_ANY_SOURCE or the unnamed
	 * peers. */
	bool waits_for_each;

	/* An array of struct peer, sorted by rank. It is NULL if the counts are not exact, and
	 * after current_calls_resolve_waits(). */
	GArray *peers;
	bool receives_from_any; /* the rank has used MPI_ANY_SOURCE, which `peers` leaves out */
};

/* Gives the element INDEX of the call's waiting_for. */
#define awaited_rank(current, index) g_array_index((current)->waiting_for, uint32_t, index)

/* Frees the arrays of CURRENT, and sets both to NULL. */
void current_call_clear(struct current_call *current);

/* Returns the message counts for the peer RANK, or NULL if there are none. */
struct peer *current_call_peer(const struct current_call *current, uint32_t rank);

struct run;

/* Narrows down whom each rank of RUN, one MPI_COMM_WORLD, waits for. A call such as MPI_Waitall
 * names many peers; by comparing the message counts of both sides, this takes out the peers that
 * have already done their part. If all have done so, as with a wrong tag, all stay. The function
 * then frees every rank's `peers`. RUN must have been through run_sort(), and have all the ranks
 * that it will get. */
void current_calls_resolve_waits(struct run *run);
