#include "reporter/analysis/rank_states.h"

#include <math.h>

#include "reporter/analysis/stall.h"

/* A rank that has been in a call, or outside MPI, for this long is not merely passing through. */
#define LONG_S 0.5
/* A rank has ended early if it ended this long before the median rank. That is well above the time
 * between the deaths of ranks that one signal kills. */
#define EARLY_S 0.5

/* The reasons to think that a group holds the others up, from the strongest to the weakest. */
enum blame {
	BLAME_ABORTED,
	BLAME_ENDED_EARLY,
	BLAME_LONG_OUTSIDE,
	BLAME_ONLY_OTHER_THREAD_INSIDE,
	BLAME_MISSING,
	BLAME_FINISHED,
	BLAME_BRIEFLY_OUTSIDE,
	BLAME_NONE,
};

const char *rank_state_name(enum rank_state state)
{
	static const char *const names[] = {
		[RANK_STATE_INSIDE] = "inside",	  [RANK_STATE_POLLING] = "polling",
		[RANK_STATE_OUTSIDE] = "outside", [RANK_STATE_FINISHED] = "finished",
		[RANK_STATE_UNKNOWN] = "unknown", [RANK_STATE_MISSING] = "missing",
	};

	return names[state];
}

static enum rank_state rank_state_of(const struct rank *rank)
{
	const struct current_call *current = &rank->current_call;

	if (!current->name)
		return rank->finalized ? RANK_STATE_FINISHED : RANK_STATE_UNKNOWN;
	if (function_class(current->name) == CALL_POLL && !current->is_of_other_thread &&
	    current->seconds < LONG_S)
		return RANK_STATE_POLLING;
	return current->is_inside ? RANK_STATE_INSIDE : RANK_STATE_OUTSIDE;
}

/* Returns the wall-clock time from the end of the rank's MPI_Init to its end, which includes any
 * time that it has stayed in MPI_Finalize. */
static double lifetime_s(const struct rank *rank)
{
	return rank_wall_s(rank) +
	       (rank->finalized && rank->current_call.seconds > 0 ? rank->current_call.seconds : 0);
}

/* All ranks leave MPI_Init at about the same moment, so lifetimes tell which rank ended first
 * without a common clock. */
static double median_lifetime_s(const struct run *run)
{
	g_autoptr(GArray) lifetimes = array_new(double);

	for (unsigned i = 0; i < run->ranks->len; i++)
		g_array_append_vals(lifetimes, &(double){lifetime_s(run_rank(run, i))}, 1);
	g_array_sort(lifetimes, compare_doubles);
	return g_array_index(lifetimes, double, lifetimes->len / 2);
}

static struct rank_group *add_group(GPtrArray *groups, enum rank_state state)
{
	struct rank_group *group = g_new(struct rank_group, 1);

	*group = (struct rank_group){.state = state,
				     .ranges = ranges_new(),
				     .members = g_ptr_array_new(),
				     .min_s = NAN,
				     .max_s = NAN};
	g_ptr_array_add(groups, group);
	return group;
}

static void group_free(void *group)
{
	g_array_unref(((struct rank_group *)group)->ranges);
	g_ptr_array_unref(((struct rank_group *)group)->members);
	g_free(group);
}

/* Returns a key that is equal for the ranks of one group. A rank that has long been outside MPI is
 * kept apart from those that have just left the same call. */
static char *group_key(const struct rank *rank, bool ended_early)
{
	const struct current_call *current = &rank->current_call;
	g_autofree char *site =
		current->name ? site_key(&(struct call_site){.name = current->name,
							     .location = current->location})
			      : NULL;

	return g_strdup_printf("%d %d %d %d %s", rank_state_of(rank), ended_early,
			       current->is_of_other_thread,
			       !current->is_inside && current->seconds >= LONG_S, site ? site : "");
}

static void group_ranks(GPtrArray *groups, const struct run *run)
{
	g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	/* The ranks of a run that we have cancelled end in no meaningful order. */
	double end_s = run->stall.was_cancelled ? run->stall.at_s : median_lifetime_s(run);
	bool is_running = run_is_running(run);

	array_for_each(struct rank, rank, run->ranks) {
		bool ended_early = !rank->finalized && !rank->is_running && !rank->is_lower_bound &&
				   (is_running || lifetime_s(rank) < end_s - EARLY_S);
		g_autofree char *key = group_key(rank, ended_early);
		struct rank_group *group = g_hash_table_lookup(by_key, key);

		if (!group) {
			group = add_group(groups, rank_state_of(rank));
			group->current_call = &rank->current_call;
			group->ended_early = ended_early;
			g_hash_table_insert(by_key, g_steal_pointer(&key), group);
		}
		ranges_append(group->ranges, rank->rank, rank->rank);
		g_ptr_array_add(group->members, rank);
		group->min_s = fmin(group->min_s, rank->current_call.seconds);
		group->max_s = fmax(group->max_s, rank->current_call.seconds);
	}
}

static void group_missing_ranks(GPtrArray *groups, const struct run *run)
{
	struct rank_group *group;
	uint32_t next = 0;

	if (run->ranks->len == run->size)
		return;
	group = add_group(groups, RANK_STATE_MISSING);
	for (unsigned i = 0; i <= run->ranks->len; i++) {
		uint32_t seen = i < run->ranks->len ? run_rank(run, i)->rank : run->size;

		if (seen > next)
			ranges_append(group->ranges, next, seen - 1);
		next = seen + 1;
	}
}

static enum blame blame_of(const struct rank_group *group)
{
	const char *name = group->current_call ? group->current_call->name : NULL;

	if (group->state == RANK_STATE_MISSING)
		return BLAME_MISSING;
	if (name && function_traits(name)->aborts)
		return BLAME_ABORTED;
	if (group->ended_early)
		return BLAME_ENDED_EARLY;
	if (group->state == RANK_STATE_OUTSIDE)
		return group->min_s >= LONG_S ? BLAME_LONG_OUTSIDE : BLAME_BRIEFLY_OUTSIDE;
	if (group->current_call && group->current_call->is_of_other_thread)
		return BLAME_ONLY_OTHER_THREAD_INSIDE;
	if (group->state == RANK_STATE_FINISHED || (name && is_init_or_finalize(name)))
		return BLAME_FINISHED;
	return BLAME_NONE;
}

/* Of groups with the same blame, the smaller comes first: the few ranks that are not where the many
 * are. */
static int by_blame(const void *a, const void *b)
{
	const struct rank_group *first = *(struct rank_group *const *)a;
	const struct rank_group *second = *(struct rank_group *const *)b;
	int order = ORDER(blame_of(first), blame_of(second));

	order = order ?: ORDER(first->members->len, second->members->len);
	return order ?: compare_leading_ranks(first->ranges->data, second->ranges->data);
}

static bool is_waiting(const struct rank_group *group)
{
	return group->state == RANK_STATE_POLLING ||
	       (group->state == RANK_STATE_INSIDE && group->max_s >= LONG_S);
}

/* Nobody is blamed in a healthy run that met its time limit, or for what most ranks do. */
static bool first_is_culprit(const struct rank_states *states, const struct run *run)
{
	const GPtrArray *groups = states->groups;
	const struct rank_group *first = groups->pdata[0];
	bool others_wait = false;

	for (unsigned i = 1; i < groups->len; i++)
		others_wait |= is_waiting(groups->pdata[i]);
	if (first->members->len > run->size / 2)
		return false;
	switch (blame_of(first)) {
	case BLAME_ABORTED:
	case BLAME_ENDED_EARLY:
		return true;
	case BLAME_LONG_OUTSIDE:
	case BLAME_FINISHED:
		return others_wait;
	case BLAME_NONE: /* all ranks are stuck in two calls, and these are the fewer */
		return states->deadlock_s > 0 && groups->len == 2 &&
		       2 * first->members->len < run->size;
	default:
		return false;
	}
}

static double deadlock_s(const GPtrArray *groups)
{
	double shortest_s = INFINITY;

	pointers_for_each(const struct rank_group, group, groups) {
		if (group->state != RANK_STATE_INSIDE || group->ended_early ||
		    group->current_call->is_of_other_thread || !(group->min_s >= LONG_S))
			return 0;
		shortest_s = MIN(shortest_s, group->min_s);
	}
	return shortest_s;
}

struct rank_states rank_states_of(const struct run *run)
{
	struct rank_states states = {.groups = g_ptr_array_new_with_free_func(group_free)};

	if (run_unfinished_ranks(run) == 0 && run_ranks_in_finalize(run) == 0 &&
	    !run_is_running(run))
		return states;
	group_ranks(states.groups, run);
	group_missing_ranks(states.groups, run);
	g_ptr_array_sort(states.groups, by_blame);
	states.deadlock_s = deadlock_s(states.groups);
	states.stalled_s =
		run->stall.was_cancelled ? run->stall.length_s : fmax(stall_of_run_s(run), 0);
	if (states.deadlock_s > 0 || states.stalled_s > 0)
		states.cycle = stall_find_cycle(run);
	((struct rank_group *)states.groups->pdata[0])->is_culprit = first_is_culprit(&states, run);
	return states;
}

void rank_states_clear(struct rank_states *states)
{
	g_clear_pointer(&states->groups, g_ptr_array_unref);
	g_clear_pointer(&states->cycle, g_array_unref);
}
