/* Starts and ends the profiling of a process, from the wrappers of MPI_Init, MPI_Finalize and their
 * equivalents for sessions.
 *
 * Recording starts when the first MPI_Init or MPI_Session_init returns: the rank file, the
 * memory-mapped file of this rank's statistics, is made then. Recording ends when a Finalize is
 * entered that leaves neither MPI_COMM_WORLD nor a session open. A wrapper calls a "before"
 * function, forwards its call to the result's call.next, and must then call the matching "after"
 * function. ORIGIN packs the symbol that was called with its return address (loading/entry.h).
 * FRAME is the wrapper's stack frame (recording/call.h). util/base.h explains `word`. */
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
	uint64_t origin;	  /* under which a TRANSITION_OUTER is counted */
	const void *library;	  /* an address in the MPI that is called; NULL for a serial stub */
	struct clock_pair before; /* when a TRANSITION_OUTER began; else zero */
};

/* Prepares a call that starts MPI or a session. Before the first such call, it leaves a marker file
 * in the directory of rank files, by which a rank that hangs or dies in the call is known. */
struct transition lifecycle_before_init(uint64_t origin, const word *frame);

/* Counts a call that has started MPI or a session. If the call was the first and has SUCCEEDED,
 * this makes the rank file and starts the recording; should that fail, the program runs on
 * unprofiled. A first call that has failed is not counted. SESSION is the address of the new
 * session's handle, or 0 for MPI_Init. */
void lifecycle_after_init(const struct transition *transition, bool succeeded, word session);

/* Prepares a call that ends MPI or a session. Before the last such call, it stops the recording. */
struct transition lifecycle_before_finalize(uint64_t origin, const word *frame);

/* Counts a call that has ended MPI or a session. If the call was the last and has SUCCEEDED, this
 * writes the rank file's checksum, unless some other call is still in progress. If the last call
 * has failed, the recording starts again. */
void lifecycle_after_finalize(const struct transition *transition, bool succeeded);
