/* The rules for the kind stuck: ranks have stopped making progress, in the middle of a run, in
 * MPI_Finalize or in MPI_Init. A "stall" is the time for which they have made none. */
#include "reporter/analysis/efficiency.h"
#include "reporter/analysis/findings/analysis.h"
#include "reporter/analysis/rank_states.h"

static bool is_long_stall(const struct analysis *analysis, double stall_s)
{
	return stall_s >= STUCK_MIN_S &&
	       (stall_s >= STUCK_LONG_S || loss_is_notable(analysis, stall_s));
}

/* A finding names a call site, and this gives the one of a struct current_call. */
#define site_of(current)                                                                           \
	(&(struct call_site){.name = (current)->name, .location = (current)->location})

/* Returns the largest of GROUPS that is in a call or polls and is not the culprit, or NULL. */
static const struct rank_group *largest_waiting_group(const GPtrArray *groups)
{
	const struct rank_group *largest = NULL;

	pointers_for_each(const struct rank_group, group, groups)
		if ((group->state == RANK_STATE_INSIDE || group->state == RANK_STATE_POLLING) &&
		    !group->is_culprit && (!largest || group->members->len > largest->members->len))
			largest = group;
	return largest;
}

/* A run that ends in a wait which is not far longer than the earlier ones at its call site has only
 * met its time limit. The site's time includes the calls in progress, and its count does not. */
static bool is_routine_wait(const struct run *run, const struct rank_group *group, double stall_s)
{
	pointers_for_each(const struct call_site, site, run->sites) {
		double earlier_s = site->stats.seconds - group->members->len * group->max_s;

		if (site->name == group->current_call->name &&
		    site->location.line == group->current_call->location.line &&
		    site->location.caller == group->current_call->location.caller &&
		    site->stats.count)
			return earlier_s / (double)site->stats.count >
			       stall_s / STUCK_ROUTINE_FACTOR;
	}
	return false;
}

static const char *describe_culprit(struct analysis *analysis, const struct rank_group *group)
{
	const struct current_call *current = group->current_call;
	const char *call =
		current->name ? describe_call(analysis, current->name, &current->location) : NULL;

	if (!call)
		return "had finished with MPI";
	if (group->ended_early)
		return analysis_printf(analysis, "had ended, %s %s",
				       current->is_inside ? "in" : "after", call);
	return analysis_printf(analysis,
			       current->is_inside ? "stayed in %s" : "stayed outside MPI, after %s",
			       call);
}

/* The finding names the CULPRIT, or the WAITING ranks if CULPRIT is NULL. */
static void report_stall(struct analysis *analysis, const struct rank_group *culprit,
			 const struct rank_group *waiting, double stall_s)
{
	const struct rank_group *named = culprit ? culprit : waiting;
	const char *wait = analysis_printf(analysis, "%s waited in %s for %s",
					   describe_ranks(analysis, waiting->ranges),
					   describe_call(analysis, waiting->current_call->name,
							 &waiting->current_call->location),
					   seconds(analysis->out, stall_s));

	add_finding(
		analysis, stall_s, site_of(named->current_call), named->ranges,
		culprit ? analysis_printf(analysis, "%s, while %s %s.", wait,
					  describe_ranks(analysis, culprit->ranges),
					  describe_culprit(analysis, culprit))
			: analysis_printf(analysis, "%s, and no rank %s in that time.", wait,
					  waiting->state == RANK_STATE_POLLING ? "made progress"
									       : "left its call"),
		culprit && culprit->state == RANK_STATE_OUTSIDE
			? "Find out what follows that line: the rank may be blocked on a file, "
			  "caught in a loop, or have crashed. Its output or a debugger will tell."
			: "Check that each receive has a send with the same tag and communicator, "
			  "and that all ranks call the collectives in the same order.");
}

static void find_stuck_before_finalize(struct analysis *analysis)
{
	g_auto(rank_states_t) states = rank_states_of(analysis->run);
	const struct rank_group *waiting = largest_waiting_group(states.groups);
	const struct rank_group *first = waiting ? states.groups->pdata[0] : NULL;
	const struct rank_group *culprit = first && first->is_culprit ? first : NULL;
	double stall_s = states.deadlock_s;

	/* Polling ranks are never long in one call, so the culprit's time stands in for theirs. */
	if (culprit && stall_s == 0)
		stall_s = waiting->state == RANK_STATE_POLLING ? culprit->min_s : waiting->min_s;
	/* A culprit that is still alive was making progress until its last call. */
	if (culprit && culprit->state == RANK_STATE_OUTSIDE && !culprit->ended_early)
		stall_s = MIN(stall_s, culprit->min_s);
	if (waiting && waiting->state == RANK_STATE_POLLING && !(stall_s > 0))
		stall_s = states.stalled_s;
	if (waiting && analysis->run->stall.was_cancelled)
		report_stall(analysis, culprit, waiting, fmax(stall_s, states.stalled_s));
	else if (waiting && is_long_stall(analysis, stall_s) &&
		 !is_routine_wait(analysis->run, waiting, stall_s))
		report_stall(analysis, culprit, waiting, stall_s);
}

/* Ranks that reach MPI_Finalize early wait there for the others, so the stall counts from when the
 * last rank has come. */
static void find_stuck_in_finalize(struct analysis *analysis)
{
	g_autoptr(GArray) ranges = ranges_new();
	const struct current_call *current = NULL;
	double stall_s = analysis->duration_s;

	array_for_each(const struct rank, rank, analysis->run->ranks) {
		stall_s = MIN(stall_s, analysis->duration_s - rank->elapsed_s);
		if (rank_hangs_in_finalize(rank)) {
			ranges_append(ranges, rank->rank, rank->rank);
			current = &rank->current_call;
		}
	}
	if (!current || !is_long_stall(analysis, stall_s))
		return;
	add_finding(
		analysis, stall_s, site_of(current), ranges,
		analysis_printf(analysis, "%s stayed in %s for %s, and did not come back.",
				describe_ranks(analysis, ranges),
				describe_call(analysis, current->name, &current->location),
				seconds(analysis->out, stall_s)),
		"Check that every request has completed and every file and window is closed by "
		"then, and look at the callbacks of MPI_COMM_SELF's attributes, which run there.");
}

void find_stuck(struct analysis *analysis)
{
	const struct run *run = analysis->run;
	unsigned count = analysis->findings->len;

	if (run_unfinished_ranks(run) == 0 && run->ranks->len == run->size)
		find_stuck_in_finalize(analysis);
	else
		find_stuck_before_finalize(analysis);
	if (run->stall.was_cancelled && analysis->findings->len == count)
		add_finding(analysis, run->stall.length_s, NULL, NULL,
			    analysis_printf(analysis, "No rank computed or moved data for %s.",
					    seconds(analysis->out, run->stall.length_s)),
			    "Find out what follows the ranks' last calls: they may be blocked on a "
			    "pipe, a lock or their input. Their output or a debugger will tell.");
}

/* Ranks that never came back from MPI_Init belong to no run, so their loss is held against the core
 * time of all the job's runs. */
void find_stuck_in_init(struct analysis *analysis)
{
	const struct profile *profile = analysis->profile;
	double lost_core_s = profile->init_s * profile->ranks_in_init;

	if (profile->init_s < (profile->is_live ? STUCK_MIN_LIVE_INIT_S : STUCK_MIN_INIT_S) ||
	    (profile->init_s < STUCK_LONG_S &&
	     lost_core_s < NOTABLE_SHARE * profile_cost_core_s(profile)))
		return;
	add_core_finding(
		analysis, lost_core_s, NULL, NULL,
		analysis_printf(analysis,
				"%s stayed in MPI_Init for up to %s, and did not come back.",
				counted(analysis->out, profile->ranks_in_init, "rank"),
				seconds(analysis->out, profile->init_s)),
		"MPI_Init waits for every rank. Check that all tasks start the program and "
		"call it, that srun's --mpi suits this MPI, and that the nodes reach each "
		"other.");
}
