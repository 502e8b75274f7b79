#include "reporter/model/whereabouts.h"

#include <math.h>
#include <string.h>

/* A stay this long is not just the moment that the snapshot happened to catch. */
#define LONG_S 0.5
/* Well above the time between the deaths of ranks that one signal kills. */
#define EARLY_S 0.5

enum suspicion {
	SUSPICION_ABORTED,
	SUSPICION_ENDED_EARLY,
	SUSPICION_LONG_OUTSIDE,
	SUSPICION_LONG_OUTSIDE_BUT_FOR_A_THREAD,
	SUSPICION_MISSING,
	SUSPICION_FINISHED,
	SUSPICION_OUTSIDE,
	SUSPICION_NONE,
};

const char *standing_name(enum standing standing)
{
	static const char *const names[] = {
		[STANDING_INSIDE] = "inside",	[STANDING_POLLING] = "polling",
		[STANDING_OUTSIDE] = "outside", [STANDING_FINISHED] = "finished",
		[STANDING_UNKNOWN] = "unknown", [STANDING_MISSING] = "missing",
	};

	return names[standing];
}

static enum standing standing_of(const struct rank *rank)
{
	const struct stay *stay = &rank->stay;

	if (!stay->name)
		return rank->finalized ? STANDING_FINISHED : STANDING_UNKNOWN;
	if (function_class(stay->name) == CALL_POLL && !stay->is_of_other_thread &&
	    stay->seconds < LONG_S)
		return STANDING_POLLING;
	return stay->is_inside ? STANDING_INSIDE : STANDING_OUTSIDE;
}

static double life_s(const struct rank *rank)
{
	return rank_wall_s(rank) +
	       (rank->finalized && rank->stay.seconds > 0 ? rank->stay.seconds : 0);
}

static int compare_times(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

/* All ranks leave MPI_Init at about the same moment, so this needs no common clock. */
static double median_life_s(const struct run *run)
{
	g_autoptr(GArray) lives = g_array_new(false, false, sizeof(double));

	for (unsigned i = 0; i < run->ranks->len; i++)
		g_array_append_vals(lives, &(double){life_s(run_rank(run, i))}, 1);
	g_array_sort(lives, compare_times);
	return g_array_index(lives, double, lives->len / 2);
}

static struct rank_group *add_group(GPtrArray *groups, enum standing standing)
{
	struct rank_group *group = g_new(struct rank_group, 1);

	*group = (struct rank_group){.standing = standing,
				     .ranges = ranges_new(),
				     .members = g_ptr_array_new(),
				     .least_s = NAN,
				     .most_s = NAN};
	g_ptr_array_add(groups, group);
	return group;
}

static void group_free(void *group)
{
	g_array_unref(((struct rank_group *)group)->ranges);
	g_ptr_array_unref(((struct rank_group *)group)->members);
	g_free(group);
}

/* A rank that has long been stuck is kept apart from those that are passing by the same line. */
static char *group_key(const struct rank *rank, bool ended_early)
{
	const struct stay *stay = &rank->stay;
	g_autofree char *site =
		stay->name ? site_key(&(struct site){.name = stay->name, .place = stay->place})
			   : NULL;

	return g_strdup_printf("%d %d %d %d %s", standing_of(rank), ended_early,
			       stay->is_of_other_thread,
			       !stay->is_inside && stay->seconds >= LONG_S, site ? site : "");
}

static void group_ranks(GPtrArray *groups, const struct run *run)
{
	g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	double usual_life_s = median_life_s(run);
	bool is_running = run_is_running(run);

	for (unsigned i = 0; i < run->ranks->len; i++) {
		struct rank *rank = run_rank(run, i);
		bool ended_early = !rank->finalized && !rank->is_running && !rank->is_lower_bound &&
				   (is_running || life_s(rank) < usual_life_s - EARLY_S);
		g_autofree char *key = group_key(rank, ended_early);
		struct rank_group *group = g_hash_table_lookup(by_key, key);

		if (!group) {
			group = add_group(groups, standing_of(rank));
			group->stay = &rank->stay;
			group->ended_early = ended_early;
			g_hash_table_insert(by_key, g_steal_pointer(&key), group);
		}
		ranges_append(group->ranges, rank->rank, rank->rank);
		g_ptr_array_add(group->members, rank);
		group->least_s = fmin(group->least_s, rank->stay.seconds);
		group->most_s = fmax(group->most_s, rank->stay.seconds);
	}
}

static void group_missing_ranks(GPtrArray *groups, const struct run *run)
{
	struct rank_group *group;
	uint32_t next = 0;

	if (run->ranks->len == run->size)
		return;
	group = add_group(groups, STANDING_MISSING);
	for (unsigned i = 0; i <= run->ranks->len; i++) {
		uint32_t seen = i < run->ranks->len ? run_rank(run, i)->rank : run->size;

		if (seen > next)
			ranges_append(group->ranges, next, seen - 1);
		next = seen + 1;
	}
}

static enum suspicion suspicion_of(const struct rank_group *group)
{
	const char *name = group->stay ? group->stay->name : NULL;

	if (group->standing == STANDING_MISSING)
		return SUSPICION_MISSING;
	if (g_strcmp0(name, "MPI_Abort") == 0)
		return SUSPICION_ABORTED;
	if (group->ended_early)
		return SUSPICION_ENDED_EARLY;
	if (group->standing == STANDING_OUTSIDE)
		return group->least_s >= LONG_S ? SUSPICION_LONG_OUTSIDE : SUSPICION_OUTSIDE;
	if (group->stay && group->stay->is_of_other_thread)
		return SUSPICION_LONG_OUTSIDE_BUT_FOR_A_THREAD;
	if (group->standing == STANDING_FINISHED || (name && function_is_outside_window(name)))
		return SUSPICION_FINISHED;
	return SUSPICION_NONE;
}

/* Among equals, the few who are not where the many are come first. */
static int by_suspicion(const void *a, const void *b)
{
	const struct rank_group *first = *(struct rank_group *const *)a;
	const struct rank_group *second = *(struct rank_group *const *)b;

	if (suspicion_of(first) != suspicion_of(second))
		return suspicion_of(first) < suspicion_of(second) ? -1 : 1;
	if (first->members->len != second->members->len)
		return first->members->len < second->members->len ? -1 : 1;
	return compare_leading_ranks(first->ranges->data, second->ranges->data);
}

static bool is_held_up(const struct rank_group *group)
{
	return group->standing == STANDING_POLLING ||
	       (group->standing == STANDING_INSIDE && group->most_s >= LONG_S);
}

/* Nobody is blamed in a healthy run that met its time limit, or for what most ranks do. */
static bool first_is_culprit(const struct whereabouts *whereabouts, const struct run *run)
{
	const GPtrArray *groups = whereabouts->groups;
	const struct rank_group *first = groups->pdata[0];
	bool others_wait = false;

	for (unsigned i = 1; i < groups->len; i++)
		others_wait |= is_held_up(groups->pdata[i]);
	if (first->members->len > run->size / 2)
		return false;
	switch (suspicion_of(first)) {
	case SUSPICION_ABORTED:
	case SUSPICION_ENDED_EARLY:
		return true;
	case SUSPICION_LONG_OUTSIDE:
	case SUSPICION_FINISHED:
		return others_wait;
	case SUSPICION_NONE:
		return whereabouts->deadlock_s > 0 && groups->len == 2 &&
		       2 * first->members->len < run->size;
	default:
		return false;
	}
}

static double deadlock_s(const GPtrArray *groups)
{
	double least_s = INFINITY;

	for (unsigned i = 0; i < groups->len; i++) {
		const struct rank_group *group = groups->pdata[i];

		if (group->standing != STANDING_INSIDE || group->ended_early ||
		    group->stay->is_of_other_thread || !(group->least_s >= LONG_S))
			return 0;
		least_s = MIN(least_s, group->least_s);
	}
	return least_s;
}

struct whereabouts whereabouts_of(const struct run *run)
{
	struct whereabouts whereabouts = {.groups = g_ptr_array_new_with_free_func(group_free)};

	if (run_unfinished_ranks(run) == 0 && run_ranks_in_finalize(run) == 0 &&
	    !run_is_running(run))
		return whereabouts;
	group_ranks(whereabouts.groups, run);
	group_missing_ranks(whereabouts.groups, run);
	g_ptr_array_sort(whereabouts.groups, by_suspicion);
	whereabouts.deadlock_s = deadlock_s(whereabouts.groups);
	((struct rank_group *)whereabouts.groups->pdata[0])->is_culprit =
		first_is_culprit(&whereabouts, run);
	return whereabouts;
}

void whereabouts_clear(struct whereabouts *whereabouts)
{
	g_clear_pointer(&whereabouts->groups, g_ptr_array_unref);
}
