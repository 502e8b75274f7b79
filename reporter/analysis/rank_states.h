/* The ranks of a run that is not over, or did not end well, in groups by where they are. */
#pragma once

#include "reporter/model/run.h"
#include "reporter/util/ranges.h"

enum rank_state {
	RANK_STATE_INSIDE,
	RANK_STATE_POLLING, /* in or between calls that return at once */
	RANK_STATE_OUTSIDE,
	RANK_STATE_FINISHED,
	RANK_STATE_UNKNOWN,
	RANK_STATE_MISSING, /* no data came from it */
};

struct rank_group {
	enum rank_state state;
	GArray *ranges;
	GPtrArray *members;			 /* of struct rank; empty if they are missing */
	const struct current_call *current_call; /* of the first member */
	double least_s, most_s;			 /* of their stays; NAN if unknown */
	bool ended_early; /* before most of the others, and without MPI_Finalize */
	bool is_culprit;
};

struct rank_states {
	GPtrArray *groups; /* of struct rank_group, the most suspect first */
	double deadlock_s; /* how long every rank has been waiting; 0 unless all have, and for long
			    */
};

/* Has no groups if every rank that was seen has finished. RUN is sorted, and outlives the result.
 */
struct rank_states rank_states_of(const struct run *run);
void rank_states_clear(struct rank_states *states);

typedef struct rank_states rank_states_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rank_states_t, rank_states_clear)

const char *rank_state_name(enum rank_state state);
