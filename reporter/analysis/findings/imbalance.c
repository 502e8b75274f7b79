/* The rules for ranks that wait for the work of others: slow_node, serial_phase, dependency_chain
 * and load_imbalance. The first three are narrower causes, and the last reports whatever they
 * leave. */
#include <math.h>

#include "reporter/analysis/findings/analysis.h"
#include "reporter/analysis/nodes.h"
#include "reporter/model/hot_spots.h"
#include "reporter/util/amounts.h"

/* A finding's text lists at most this many hosts. */
#define LISTED_HOSTS 4

/* Returns the mean worker's waiting at the call site of TIME that is known to have another cause
 * than steady work. Without FOR_STEADY, it is another cause than varying work. */
static double other_waiting_s(const struct analysis *analysis, const struct site_time *time,
			      bool for_steady)
{
	const struct site_waiting *waiting = time->site->waiting;

	if (!waiting)
		return 0;
	return (waiting->brief_s + waiting->suffered.transfer_s +
		(for_steady ? waiting->suffered.varying_work_s : waiting->suffered.steady_work_s)) /
	       analysis->workload->workers->len;
}

/* The next five functions are the measures by which a call site is chosen. The waiting for a rank
 * that always has more work may be varying too. */
static double waiting_for_steady_work_s(const struct analysis *analysis,
					const struct site_time *time)
{
	return time->waiting_s - STEADY_PREFERENCE * other_waiting_s(analysis, time, true);
}

static double waiting_for_varying_work_s(const struct analysis *analysis,
					 const struct site_time *time)
{
	return time->waiting_s - other_waiting_s(analysis, time, false);
}

static double waiting_for_predecessor_s(const struct analysis *analysis,
					const struct site_time *time)
{
	const struct site_waiting *waiting = time->site->waiting;

	return waiting && !function_traits(time->site->name)->synchronizes
		       ? waiting->suffered.steady_work_s / analysis->workload->workers->len
		       : 0;
}

static double caused_by_steady_work_s(const struct analysis *analysis, const struct site_time *time)
{
	return time->site->waiting ? time->site->waiting->caused.steady_work_s : 0;
}

static double caused_by_varying_work_s(const struct analysis *analysis,
				       const struct site_time *time)
{
	return time->site->waiting ? time->site->waiting->caused.varying_work_s : 0;
}

/* Returns how much longer RANK works before SITE than the mean worker, or 0 if that is unknown. */
static double lead_before_s(const struct analysis *analysis, const struct call_site *site,
			    uint32_t rank)
{
	const struct per_rank_stats *of_rank = site_find_rank(site, rank);
	double work_s = of_rank ? of_rank->work_before_s
			: site->spread.work_before.max_rank == rank && site->spread.ranks
				? site->spread.work_before.max
				: 0;

	return fmax(work_s - site->work_before_s / analysis->run->ranks->len, 0);
}

/* Returns the call site with the highest MEASURE, or NULL if none has more than MIN_S. */
static const struct call_site *
site_with_most(const struct analysis *analysis,
	       double (*measure)(const struct analysis *, const struct site_time *), double min_s)
{
	const struct call_site *site = NULL;

	array_for_each(const struct site_time, time, analysis->workload->site_times) {
		if (measure(analysis, time) > min_s) {
			site = time->site;
			min_s = measure(analysis, time);
		}
	}
	return site;
}

/* Returns NULL if no call site has much of the waiting. */
static const struct call_site *site_of_most_waiting(const struct analysis *analysis)
{
	return site_with_most(analysis, waiting_for_steady_work_s,
			      (1 - STEADY_PREFERENCE) * analysis->workload->lead_s /
				      MAX_IMBALANCE_PER_SITE_WAIT);
}

/* If the other ranks wait at no call site, they have run ahead into MPI_Finalize. */
static const char *describe_waiting(struct analysis *analysis)
{
	const struct call_site *site = site_of_most_waiting(analysis);

	if (!site)
		return "The other ranks finish early.";
	return analysis_printf(analysis, "The other ranks wait, above all in %s.",
			       describe_site(analysis, site));
}

/* Returns the call site before which RANK has the largest lead in work, or NULL if no lead is much
 * of its whole. A rank that calls other sites than the rest leads at each by all its work there, so
 * the lead in LEAD_S is at most MAX_S. */
static const struct call_site *site_of_largest_lead(const struct analysis *analysis, uint32_t rank,
						    double max_s, double *lead_s)
{
	const struct call_site *found = NULL;

	*lead_s = STRETCH_MIN_SHARE * max_s;
	pointers_for_each(const struct call_site, site, analysis->run->sites) {
		if (lead_before_s(analysis, site, rank) > *lead_s) {
			found = site;
			*lead_s = lead_before_s(analysis, site, rank);
		}
	}
	*lead_s = MIN(*lead_s, max_s);
	return found;
}

/* Looks at the SPOTS outside MPI whose busiest rank is in RANGES, and only at those in FUNCTION if
 * that is not NULL. Returns the spot in which that rank exceeds the mean rank by most, with the
 * excess in LEAD_S; or NULL. */
static const struct hot_spot *spot_of_largest_lead(const struct stacks *stacks, const GArray *spots,
						   const GArray *ranges, const char *function,
						   double *lead_s)
{
	const struct hot_spot *best = NULL;

	*lead_s = 0;
	array_for_each(const struct hot_spot, spot, spots) {
		double spot_lead_s = spot->of_rank.max - spot->seconds / stacks->ranks;

		if (!spot->inside && spot->location.caller &&
		    (!function || spot->location.caller == function) &&
		    ranges_contain(ranges, spot->of_rank.max_rank) && spot_lead_s > *lead_s) {
			best = spot;
			*lead_s = spot_lead_s;
		}
	}
	return best;
}

/* Returns a space and a sentence if stack samples show what the ranks in RANGES do more of than the
 * others, and else an empty string. */
static const char *describe_extra_work(struct analysis *analysis, const GArray *ranges)
{
	const struct stacks *stacks = analysis->run->stacks;
	double lead_s, line_lead_s;
	const struct hot_spot *function =
		stacks ? spot_of_largest_lead(stacks, stacks->functions, ranges, NULL, &lead_s)
		       : NULL;
	const struct hot_spot *line;

	if (!function || lead_s < HOT_SPOT_MIN_SHARE * analysis->workload->lead_s)
		return "";
	line = spot_of_largest_lead(stacks, stacks->lines, ranges, function->location.caller,
				    &line_lead_s);
	return analysis_printf(
		analysis, " Rank %u spends %s more CPU time than the average in %s%s.",
		function->of_rank.max_rank, seconds(analysis->out, lead_s),
		keep(analysis->out, format_caller(function->location.caller, LOCATION_WIDTH)),
		line ? analysis_printf(
			       analysis, ", above all at %s:%u",
			       keep(analysis->out, format_printable(basename(line->location.file))),
			       line->location.line)
		     : "");
}

/* Returns whether a cause that loses LOST_S explains most of a notable static imbalance. */
static bool explains_imbalance(const struct analysis *analysis, double lost_s)
{
	return loss_is_notable(analysis, analysis->unclaimed.static_s) &&
	       analysis->unclaimed.static_s >=
		       MIN_EXPLAINED_SHARE * analysis->workload->static_imbalance_s &&
	       lost_s >= MIN_EXPLAINED_SHARE * analysis->workload->lead_s;
}

/* NODES has the busiest node first. Returns how many of the first nodes stand clear of the rest
 * with all their ranks, or 0 if none or too many do. */
static unsigned count_slow_nodes(const GArray *nodes)
{
	unsigned max_count = MAX(nodes->len / MIN_NODES_PER_SLOW_NODE, 1);
	double min_work_s = INFINITY;

	for (unsigned count = 1; count < nodes->len && count <= max_count; count++) {
		const struct node *node = nodes_at(nodes, count - 1);

		if (node->ranks < SLOW_NODE_MIN_RANKS ||
		    node->min_s < SLOW_NODE_MIN_EVENNESS * node->max_s)
			return 0;
		min_work_s = MIN(min_work_s, node->min_s);
		if (min_work_s > SLOW_NODE_FACTOR * nodes_at(nodes, count)->mean_s)
			return count;
	}
	return 0;
}

/* Returns the ranges of the workers on the first COUNT of NODES. */
static GArray *workers_on(const struct analysis *analysis, const GArray *nodes, unsigned count)
{
	g_autoptr(GHashTable) hosts = g_hash_table_new(NULL, NULL);
	GArray *ranges = ranges_new();

	for (unsigned i = 0; i < count; i++)
		g_hash_table_add(hosts, (void *)nodes_at(nodes, i)->host);
	array_for_each(const struct rank, rank, analysis->workload->workers)
		if (g_hash_table_contains(hosts, rank->host))
			ranges_append(ranges, rank->rank, rank->rank);
	return ranges;
}

void find_slow_node(struct analysis *analysis)
{
	g_autoptr(GArray) nodes = nodes_of(analysis->workload->workers);
	unsigned count = count_slow_nodes(nodes);
	g_autoptr(GArray) ranges = workers_on(analysis, nodes, count);
	g_autoptr(GString) hosts = g_string_new(NULL);
	double lost_s = nodes_at(nodes, 0)->mean_s - analysis->workload->mean_work_s;

	if (!count || !explains_imbalance(analysis, lost_s))
		return;
	for (unsigned i = 0; i < MIN(count, LISTED_HOSTS); i++)
		g_string_append_printf(
			hosts, "%s%s", i ? "," : "",
			keep(analysis->out, format_printable(nodes_at(nodes, i)->host)));
	g_string_append(hosts, count > LISTED_HOSTS ? ",..." : "");
	/* The evidence compares the median slow node with the median of the other nodes. */
	add_finding(
		analysis, claim_imbalance(analysis, MIN(lost_s, analysis->unclaimed.static_s)),
		site_of_most_waiting(analysis), ranges,
		analysis_printf(
			analysis,
			"Every rank on %s (%s) works about %s, against %s on a usual node. %s",
			hosts->str, describe_ranks(analysis, ranges),
			seconds(analysis->out, nodes_at(nodes, (count - 1) / 2)->mean_s),
			seconds(analysis->out, nodes_at(nodes, (count + nodes->len) / 2)->mean_s),
			describe_waiting(analysis)),
		analysis_printf(
			analysis,
			"Run again with --exclude=%s. If that helps, tell the administrators; if "
			"the same ranks are slow elsewhere, they have more work.",
			hosts->str));
}

/* The steps of a run's timeline in which about one rank works. */
struct serial_time {
	double total_s;
	double start_s, length_s; /* of the longest unbroken stretch of such steps */
};

static struct serial_time measure_serial_time(const struct analysis *analysis)
{
	const struct timeline *timeline = &analysis->run->timeline;
	struct serial_time serial = {0};
	double stretch_s = 0;

	for (unsigned i = 0; i < timeline_length(timeline); i++) {
		double start_s = i * timeline->step_s;
		double length_s = MIN(timeline->step_s, analysis->duration_s - start_s);
		double working_ranks = (timeline->elapsed_s[i] - timeline->mpi_s[i]) / length_s;
		bool is_serial = fabs(working_ranks - 1) < SERIAL_TOLERANCE_RANKS;

		stretch_s = is_serial ? stretch_s + length_s : 0;
		serial.total_s += is_serial ? length_s : 0;
		if (stretch_s > serial.length_s) {
			serial.length_s = stretch_s;
			serial.start_s = start_s + length_s - stretch_s;
		}
	}
	return serial;
}

void find_serial_phase(struct analysis *analysis)
{
	const struct rank *busiest = analysis->workload->busiest;
	const struct call_site *site = site_of_most_waiting(analysis);
	struct serial_time serial = measure_serial_time(analysis);
	g_autoptr(GArray) ranges = ranges_new();
	const struct call_site *stretch;
	double second_work_s = 0;
	double lead_s, lost_s;

	for (unsigned i = 0; i < analysis->workload->workers->len; i++)
		if (workload_worker(analysis->workload, i) != busiest)
			second_work_s = MAX(second_work_s,
					    rank_work_s(workload_worker(analysis->workload, i)));
	/* The timeline does not say which rank works alone, so no more than the lead is counted. */
	lead_s = rank_work_s(busiest) - second_work_s;
	lost_s = MIN(serial.total_s, lead_s) * (1 - 1.0 / analysis->workload->workers->len);
	if (!explains_imbalance(analysis, lost_s) ||
	    (site && site->stats.max_seconds < SERIAL_MIN_CALL_SHARE * lead_s))
		return;
	ranges_append(ranges, busiest->rank, busiest->rank);
	stretch =
		site_of_largest_lead(analysis, busiest->rank, analysis->workload->lead_s, &lead_s);
	add_finding(
		analysis, claim_imbalance(analysis, MIN(lost_s, analysis->unclaimed.static_s)),
		site, ranges,
		analysis_printf(analysis,
				"Rank %u works alone for about %s, above all from %.3g to %.3g s "
				"into the run%s%s.%s %s",
				busiest->rank, seconds(analysis->out, serial.total_s),
				serial.start_s, serial.start_s + serial.length_s,
				stretch ? ", " : "",
				stretch ? describe_stretch(analysis, stretch) : "",
				describe_extra_work(analysis, ranges), describe_waiting(analysis)),
		"Share that phase among the ranks, or move it to a job of one task. It is often "
		"the reading of input or the writing of results, and more ranks will not "
		"shorten it.");
}

/* Returns whether enough of the alternation is in calls that need only some of the ranks. */
static bool alternates_in_chain(const struct analysis *analysis)
{
	double in_chain_s = 0;

	array_for_each(const struct site_time, time, analysis->workload->site_times)
		in_chain_s += waiting_for_predecessor_s(analysis, time);
	return in_chain_s >= CHAIN_MIN_SHARE * analysis->unclaimed.alternation_s;
}

void find_dependency_chain(struct analysis *analysis)
{
	const struct workload *workload = analysis->workload;
	double lost_s = analysis->unclaimed.alternation_s;
	const struct call_site *site = site_with_most(analysis, waiting_for_predecessor_s, 0);
	const struct call_site *stretch = site_with_most(analysis, caused_by_steady_work_s, 0);

	if (!site || !loss_is_notable(analysis, lost_s) || !alternates_in_chain(analysis))
		return;
	analysis->unclaimed.alternation_s = 0;
	add_finding(analysis, lost_s, site, NULL,
		    analysis_printf(
			    analysis,
			    "The ranks work one after another: on average only %.1f of the %u are "
			    "at work. Each waits in %s until another has done its own part%s%s.",
			    workload->workers->len * workload->mean_work_s / workload->duration_s,
			    workload->workers->len, describe_site(analysis, site),
			    stretch ? ", which lies " : "",
			    stretch ? describe_stretch(analysis, stretch) : ""),
		    "Let the ranks work at the same time: pass results on in smaller pieces as "
		    "soon as each is ready (pipelining), or use a method without the sweep. More "
		    "ranks or a faster network would not help.");
}

static const char *describe_lead(struct analysis *analysis, uint32_t rank, double lead_s,
				 const struct call_site *stretch)
{
	return analysis_printf(analysis, "Rank %u works %s longer than the average rank%s%s.", rank,
			       seconds(analysis->out, lead_s), stretch ? " " : "",
			       stretch ? describe_stretch(analysis, stretch) : "");
}

void find_fixed_imbalance(struct analysis *analysis)
{
	const struct workload *workload = analysis->workload;
	double lost_s = analysis->unclaimed.static_s;
	double max_work_s = rank_work_s(workload->busiest);
	g_autoptr(GArray) ranges = ranges_new();
	double lead_s;
	const struct call_site *stretch =
		site_of_largest_lead(analysis, workload->busiest->rank, workload->lead_s, &lead_s);

	if (!loss_is_notable(analysis, lost_s))
		return;
	analysis->unclaimed.static_s = 0;
	array_for_each(const struct rank, rank, workload->workers)
		if (rank_work_s(rank) >= max_work_s - BUSY_RANKS_MARGIN * workload->lead_s)
			ranges_append(ranges, rank->rank, rank->rank);
	add_finding(
		analysis, lost_s, site_of_most_waiting(analysis), ranges,
		analysis_printf(analysis, "%s In all, %s %s %s, and the average rank %s.%s %s",
				describe_lead(analysis, workload->busiest->rank,
					      stretch ? lead_s : workload->lead_s, stretch),
				ranges_count(ranges) > 1 ? describe_ranks(analysis, ranges) : "it",
				ranges_count(ranges) > 1 ? "work up to" : "works",
				seconds(analysis->out, max_work_s),
				seconds(analysis->out, workload->mean_work_s),
				describe_extra_work(analysis, ranges), describe_waiting(analysis)),
		"Divide the work more evenly: change the decomposition, or switch on the program's "
		"load balancing. A faster network would not help.");
}

/* If no rank leads much before any one call site, the work only seemed steady because the sample
 * has too few steps. */
void find_uneven_phases(struct analysis *analysis)
{
	struct unclaimed *left = &analysis->unclaimed;
	double lost_s = left->alternation_s;
	const struct call_site *stretch = site_with_most(analysis, caused_by_steady_work_s, 0);
	uint32_t rank = stretch ? stretch->spread.work_before.max_rank : 0;
	double lead_s = stretch ? lead_before_s(analysis, stretch, rank) : 0;
	g_autoptr(GArray) ranges = ranges_new();

	if (alternates_in_chain(analysis))
		return;
	if (lead_s < STRETCH_MIN_SHARE * lost_s)
		left->dynamic_s += take(&left->alternation_s, lost_s);
	if (!loss_is_notable(analysis, left->alternation_s))
		return;
	left->alternation_s = 0;
	ranges_append(ranges, rank, rank);
	add_finding(analysis, lost_s, site_of_most_waiting(analysis), ranges,
		    analysis_printf(analysis,
				    "Each part of the program has its own slowest rank, which the "
				    "ranks' totals hide. %s %s",
				    describe_lead(analysis, rank, lead_s, stretch),
				    describe_waiting(analysis)),
		    "Divide the work of each part evenly, or let the parts run side by side "
		    "without the ranks meeting in between. A faster network would not help.");
}

void find_moving_imbalance(struct analysis *analysis)
{
	double lost_s = analysis->unclaimed.dynamic_s;
	const struct call_site *site = site_with_most(analysis, waiting_for_varying_work_s, 0);
	const struct call_site *stretch = site_with_most(analysis, caused_by_varying_work_s, 0);

	if (!site || !loss_is_notable(analysis, lost_s))
		return;
	analysis->unclaimed.dynamic_s = 0;
	add_finding(
		analysis, lost_s, site, NULL,
		analysis->workload->is_dynamic_measured
			? analysis_printf(
				  analysis,
				  "The ranks are late in turn, which their totals hide. The work "
				  "%s varies from step to step, and each time the others wait for "
				  "the slowest. That costs a rank %s, above all in %s.",
				  stretch ? describe_stretch(analysis, stretch)
					  : "between their calls",
				  seconds(analysis->out, lost_s), describe_site(analysis, site))
			: analysis_printf(analysis,
					  "Most likely the ranks are late in turn, which their "
					  "totals hide. A rank spends %s in calls whose messages "
					  "are too small to take that long, above all in %s.",
					  seconds(analysis->out, lost_s),
					  describe_site(analysis, site)),
		"Even out the work of each step, or let more work pass between the points where "
		"ranks meet. A faster network would not help.");
}
