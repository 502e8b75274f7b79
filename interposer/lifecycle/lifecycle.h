/* Recording starts when the first MPI_Init or MPI_Session_init returns, and ends when the Finalize
 * that matches the last of them is entered. Each "before" must be followed by its "after". */
#pragma once

#include "interposer/recording/call.h"

/* A call that starts or ends the world model or a session. */
struct transition {
	struct call call;
	enum {
		TRANSITION_NONE,  /* part of another turn, or to a library that is not recorded */
		TRANSITION_INNER, /* while something else holds MPI open */
		TRANSITION_OUTER, /* the first or the last */
	} kind;
	uint64_t origin;
	const void *library;
	struct clock_pair before;
};

struct transition lifecycle_before_init(uint64_t origin, const word *frame);
/* SESSION is the address of the new session's handle, or 0 for the world model. */
void lifecycle_after_init(const struct transition *transition, bool succeeded, word session);

struct transition lifecycle_before_finalize(uint64_t origin, const word *frame);
void lifecycle_after_finalize(const struct transition *transition, bool succeeded);
