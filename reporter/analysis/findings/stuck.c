/* A run that has stopped getting on. */
#include <math.h>

#include "reporter/analysis/findings/analysis.h"
#include "reporter/analysis/rank_states.h"

/* However long the run has been. */
#define LONG_HALT_S 600
#define LEAST_HALT_S 0.5
/* Ranks that die sooner than this in MPI_Init have failed to start, which is no hang. */
#define LEAST_INIT_S 3

/* The largest group that is in a call, other than the first if SKIPS_FIRST. */
static const struct rank_group *largest_held_up(const GPtrArray *groups, bool skips_first)
{
	const struct rank_group *largest = NULL;

	for (unsigned i = skips_first; i < groups->len; i++) {
		const struct rank_group *group = groups->pdata[i];

		if ((group->state == RANK_STATE_INSIDE || group->state == RANK_STATE_POLLING) &&
		    (!largest || group->members->len > largest->members->len))
			largest = group;
	}
	return largest;
}

/* A run that ends in a wait no longer than many before it has only met its time limit. */
static bool is_routine(const struct run *run, const struct rank_group *group, double halt_s)
{
	for (unsigned i = 0; i < run->sites->len; i++) {
		const struct call_site *site = run_site(run, i);
		double earlier_s = site->stats.seconds - group->members->len * group->most_s;

		if (site->name == group->current_call->name &&
		    site->location.line == group->current_call->location.line &&
		    site->location.caller == group->current_call->location.caller &&
		    site->stats.count)
			return earlier_s / (double)site->stats.count > halt_s / 4;
	}
	return false;
}

static const char *describe_culprit(struct analysis *analysis, const struct rank_group *group)
{
	const struct current_call *current = group->current_call;
	const char *call =
		current->name ? phrase_of_call(analysis, current->name, &current->location) : NULL;

	if (!call)
		return "had finished with MPI";
	if (group->ended_early)
		return phrase(analysis, "had ended, %s %s", current->is_inside ? "in" : "after",
			      call);
	return phrase(analysis,
		      current->is_inside ? "stayed in %s" : "stayed outside MPI, after %s", call);
}

static void report(struct analysis *analysis, const struct rank_group *culprit,
		   const struct rank_group *waiting, double halt_s)
{
	const struct rank_group *named = culprit ? culprit : waiting;
	const char *wait = phrase(analysis, "%s waited in %s for %s",
				  phrase_of_ranks(analysis, waiting->ranges),
				  phrase_of_call(analysis, waiting->current_call->name,
						 &waiting->current_call->location),
				  seconds(analysis->out, halt_s));
	struct finding *finding = add_finding(
		analysis, "stuck", halt_s,
		culprit ? phrase(analysis, "%s, while %s %s.", wait,
				 phrase_of_ranks(analysis, culprit->ranges),
				 describe_culprit(analysis, culprit))
			: phrase(analysis, "%s, and no rank left its call in that time.", wait),
		culprit && culprit->state == RANK_STATE_OUTSIDE
			? "Find out what follows that line: the rank may be blocked on a file, "
			  "caught in a loop, or have crashed. Its output or a debugger will tell."
			: "Check that each receive has a send with the same tag and communicator, "
			  "and that all ranks call the collectives in the same order.");

	finding->ranges = g_array_ref(named->ranges);
	finding->call = named->current_call->name;
	finding->location = named->current_call->location;
}

/* Ranks that come early wait there for the others, so the halt counts from when the last has come.
 */
static bool find_stuck_in_finalize(struct analysis *analysis)
{
	const struct run *run = analysis->run;
	g_autoptr(GArray) ranges = ranges_new();
	const struct current_call *current = NULL;
	double halt_s = analysis->span_s;
	struct finding *finding;

	for (unsigned i = 0; i < run->ranks->len; i++) {
		const struct rank *rank = run_rank(run, i);

		halt_s = MIN(halt_s, analysis->span_s - rank->elapsed_s);
		if (rank_hangs_in_finalize(rank)) {
			ranges_append(ranges, rank->rank, rank->rank);
			current = &rank->current_call;
		}
	}
	if (!current || halt_s < LEAST_HALT_S ||
	    (halt_s < LONG_HALT_S && !loss_is_notable(analysis, halt_s)))
		return false;
	finding = add_finding(
		analysis, "stuck", halt_s,
		phrase(analysis, "%s stayed in %s for %s, and did not come back.",
		       phrase_of_ranks(analysis, ranges),
		       phrase_of_call(analysis, current->name, &current->location),
		       seconds(analysis->out, halt_s)),
		"Check that every request has completed and every file and window is closed by "
		"then, "
		"and look at the callbacks of MPI_COMM_SELF's attributes, which run there.");
	finding->ranges = g_steal_pointer(&ranges);
	finding->call = current->name;
	finding->location = current->location;
	return true;
}

struct finding *find_stuck_in_init(const struct profile *profile, double runs_core_s)
{
	double lost_core_s = profile->init_s * profile->ranks_in_init;
	g_autofree char *ranks = format_count(profile->ranks_in_init, "rank");
	g_autofree char *time = format_seconds(profile->init_s);
	struct finding *finding;

	/* A large job that is still running may merely be slow to start. */
	if (profile->init_s < (profile->is_live ? LONG_HALT_S / 10. : LEAST_INIT_S) ||
	    (profile->init_s < LONG_HALT_S && lost_core_s < NOTABLE_SHARE * runs_core_s))
		return NULL;
	finding = g_new(struct finding, 1);
	*finding = (struct finding){
		.kind = "stuck",
		.evidence = g_strdup_printf(
			"%s stayed in MPI_Init for up to %s, and did not come back.", ranks, time),
		.next_step = g_strdup(
			"MPI_Init waits for every rank. Check that all tasks start the program and "
			"call it, that srun's --mpi suits this MPI, and that the nodes reach each "
			"other."),
		.lost_core_s = lost_core_s,
		.run_index = FINDING_OF_NO_RUN,
	};
	return finding;
}

bool find_stuck(struct analysis *analysis)
{
	g_auto(rank_states_t) states = rank_states_of(analysis->run);
	const struct rank_group *culprit;
	const struct rank_group *waiting;
	double halt_s = states.deadlock_s;

	if (run_unfinished_ranks(analysis->run) == 0 &&
	    analysis->run->ranks->len == analysis->run->size)
		return find_stuck_in_finalize(analysis);
	if (states.groups->len == 0)
		return false;
	culprit = states.groups->pdata[0];
	waiting = largest_held_up(states.groups, culprit->is_culprit);
	if (!culprit->is_culprit)
		culprit = NULL;
	if (!waiting)
		return false;
	if (culprit && halt_s == 0)
		halt_s = waiting->state == RANK_STATE_POLLING ? culprit->least_s : waiting->least_s;
	if (culprit && culprit->state == RANK_STATE_OUTSIDE && !culprit->ended_early)
		halt_s = MIN(halt_s, culprit->least_s);
	if (!(halt_s >= LEAST_HALT_S) ||
	    (halt_s < LONG_HALT_S && !loss_is_notable(analysis, halt_s)) ||
	    is_routine(analysis->run, waiting, halt_s))
		return false;
	report(analysis, culprit, waiting, halt_s);
	return true;
}
