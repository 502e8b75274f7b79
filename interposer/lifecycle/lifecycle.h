/* Starts and ends the profiling of a process, from the wrappers of MPI_Init, MPI_Finalize and their
 * equivalents for sessions.
 *
 * Recording starts when the first MPI_Init or MPI_Session_init returns: the rank file is made then.
 * It ends when a Finalize is entered that leaves nothing open. A wrapper calls a "before" function,
 * forwards its call to the result's call.next, and must then call the matching "after" function.
 * ORIGIN and FRAME are the wrapper's, as recording/call.h describes them. */
#pragma once

#include "interposer/recording/call.h"

/* A call that starts or ends MPI_COMM_WORLD (the world model) or a session. */
struct transition {
	struct call call;
	enum {
		/* The call is only forwarded. It is nested in another transition, or goes to a
		 * library that is not recorded. */
		TRANSITION_NONE,
		/* Something else holds MPI open, so the call is counted like any other. */
		TRANSITION_INNER,
		/* The call is the first Init or the last Finalize. */
		TRANSITION_OUTER,
	} kind;
	uint64_t origin;	  /* under which an outer transition is counted */
	const void *library;	  /* the MPI that the call goes to, or NULL */
	struct clock_pair before; /* when an outer transition began */
};

/* Prepares a call that starts MPI or a session. Before the first one, it leaves a marker file, by
 * which a rank that hangs or dies in the call is known. */
struct transition lifecycle_before_init(uint64_t origin, const word *frame);

/* Counts the call. If it was the first and has SUCCEEDED, it makes the rank file and starts the
 * recording; should that fail, the program runs on unprofiled. SESSION is the address of the new
 * session's handle, or 0 for MPI_Init. */
void lifecycle_after_init(const struct transition *transition, bool succeeded, word session);

/* Prepares a call that ends MPI or a session. Before the last one, it stops the recording. */
struct transition lifecycle_before_finalize(uint64_t origin, const word *frame);

/* Counts the call. If it was the last and has SUCCEEDED, it writes the rank file's checksum, unless
 * some call is still in progress. If the last one has failed, the recording goes on. */
void lifecycle_after_finalize(const struct transition *transition, bool succeeded);
