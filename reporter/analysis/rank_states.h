/* Says where the ranks of a run (one MPI_COMM_WORLD) are if the run is still going, or where they
 * were if it did not end well. Ranks in the same state, at the same MPI call in the source, form a
 * group, and the group that most likely holds the others up comes first. The reports print the
 * groups, and the diagnosis `stuck` (findings/stuck.c) rests on them. docs/user/killed.md has the
 * rules. */
#pragma once

#include "reporter/model/run.h"
#include "reporter/util/ranges.h"

enum rank_state {
	RANK_STATE_INSIDE,   /* in an MPI call */
	RANK_STATE_POLLING,  /* in or between calls that return at once, such as MPI_Test */
	RANK_STATE_OUTSIDE,  /* between two MPI calls */
	RANK_STATE_FINISHED, /* past MPI_Finalize */
	RANK_STATE_UNKNOWN,  /* not finished, with no call on record, as during a pause */
	RANK_STATE_MISSING,  /* no data came from the rank */
};

struct rank_group {
	enum rank_state state;
	GArray *ranges;	    /* the ranks' numbers, as an array of struct range */
	GPtrArray *members; /* of struct rank; empty if the ranks are missing */
	/* The call that the first member is in, or was in last. The pointer is NULL if the ranks
	 * are missing, and its `name` is NULL if they have finished or their state is unknown. */
	const struct current_call *current_call;
	/* The minimum and maximum time that a member has been in its call, or outside MPI since.
	 * Both are NAN if that is unknown. */
	double min_s, max_s;
	bool ended_early; /* the ranks ended without MPI_Finalize, and before most others did */
	bool is_culprit;  /* they likely hold the others up; only the first group can be this */
};

struct rank_states {
	GPtrArray *groups; /* of struct rank_group, the most likely culprit first */
	/* If no rank is missing or has ended early, and the main thread of each has been in its
	 * call for half a second or more, this is the shortest of their times there. Otherwise it
	 * is 0. */
	double deadlock_s;
	double stalled_s; /* for how long no rank has made progress (stall.h); 0 if that is unknown
			   */
	/* If either time is set, these ranks wait for each other: see stall_find_cycle(). It is
	 * NULL otherwise, and if there is no cycle. */
	GArray *cycle;
};

/* Groups the ranks of RUN. `groups` is empty, and not NULL, if every rank that was seen has
 * finished, even if other ranks are missing. RUN must have been through run_sort(), and must
 * outlive the result, which the caller frees with rank_states_clear(). */
struct rank_states rank_states_of(const struct run *run);

/* Frees what STATES holds. g_auto(rank_states_t) calls this at the end of the scope. */
void rank_states_clear(struct rank_states *states);

typedef struct rank_states rank_states_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rank_states_t, rank_states_clear)

/* Returns the name of STATE in the JSON, such as "inside". */
const char *rank_state_name(enum rank_state state);
