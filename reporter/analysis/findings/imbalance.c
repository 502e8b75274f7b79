/* The rules for ranks that wait for others: slow_node, serial_phase and load_imbalance. The first
 * two are narrower causes of a static imbalance, and the third reports whatever they leave. */
#include <math.h>

#include "reporter/analysis/findings/analysis.h"
#include "reporter/analysis/nodes.h"
#include "reporter/model/hot_spots.h"

/* A finding's text lists at most this many hosts. */
#define LISTED_HOSTS 4

/* Returns NULL if no call site has much of the waiting. */
static const struct call_site *site_of_most_waiting(const struct analysis *analysis)
{
	const struct call_site *site = NULL;
	double max_s = analysis->workload->static_imbalance_s / MAX_IMBALANCE_PER_SITE_WAIT;

	for (unsigned i = 0; i < analysis->workload->site_times->len; i++) {
		if (workload_site(analysis->workload, i)->waiting_s > max_s) {
			site = workload_site(analysis->workload, i)->site;
			max_s = workload_site(analysis->workload, i)->waiting_s;
		}
	}
	return site;
}

/* If the other ranks wait at no call site, they have run ahead into MPI_Finalize. */
static const char *describe_waiting(struct analysis *analysis)
{
	const struct call_site *site = site_of_most_waiting(analysis);

	if (!site)
		return "The others finish early.";
	return analysis_printf(analysis, "The others wait longest in %s.",
			       describe_call(analysis, site->name, &site->location));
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

	if (!function || lead_s < HOT_SPOT_MIN_SHARE * analysis->workload->static_imbalance_s)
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
	return loss_is_notable(analysis, analysis->workload->static_imbalance_s) &&
	       lost_s >= MIN_EXPLAINED_SHARE * analysis->workload->static_imbalance_s;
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
		analysis, lost_s, site_of_most_waiting(analysis), ranges,
		analysis_printf(
			analysis,
			"Every rank on %s (%s) worked about %s, against %s on a usual node. %s",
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
	add_finding(
		analysis, lost_s, site, ranges,
		analysis_printf(analysis,
				"Rank %u worked alone for about %s, above all from %.3g to "
				"%.3g s into the run.%s %s",
				busiest->rank, seconds(analysis->out, serial.total_s),
				serial.start_s, serial.start_s + serial.length_s,
				describe_extra_work(analysis, ranges), describe_waiting(analysis)),
		"Share that phase among the ranks, or move it to a job of one task. It is often "
		"the reading of input or the writing of results, and more ranks will not "
		"shorten it.");
}

static void report_static_imbalance(struct analysis *analysis, double lost_s)
{
	double max_work_s = rank_work_s(analysis->workload->busiest);
	g_autoptr(GArray) ranges = ranges_new();

	array_for_each(const struct rank, rank, analysis->workload->workers)
		if (rank_work_s(rank) >=
		    max_work_s - BUSY_RANKS_MARGIN * analysis->workload->static_imbalance_s)
			ranges_append(ranges, rank->rank, rank->rank);
	add_finding(
		analysis, lost_s, site_of_most_waiting(analysis), ranges,
		analysis_printf(analysis, "%s worked %s%s, and the average rank %s.%s %s",
				describe_ranks(analysis, ranges),
				ranges_count(ranges) > 1 ? "up to " : "",
				seconds(analysis->out, max_work_s),
				seconds(analysis->out, analysis->workload->mean_work_s),
				describe_extra_work(analysis, ranges), describe_waiting(analysis)),
		"Divide the work more evenly: change the decomposition, or switch on the program's "
		"load balancing. A faster network would not help.");
}

/* Only the node of the busiest worker is looked at. */
static bool has_more_ranks_than_cpus(const struct analysis *analysis)
{
	const struct rank *busiest = analysis->workload->busiest;
	uint32_t ranks = 0;

	for (unsigned i = 0; i < analysis->run->ranks->len; i++)
		ranks += run_rank(analysis->run, i)->host == busiest->host;
	return busiest->binding.host_cpus && ranks > busiest->binding.host_cpus;
}

static void report_dynamic_imbalance(struct analysis *analysis, double lost_s)
{
	const struct call_site *site = site_of_most_waiting(analysis);

	if (!site)
		return;
	add_finding(analysis, lost_s, site, NULL,
		    analysis_printf(analysis,
				    analysis->workload->is_dynamic_measured
					    ? "A rank waits %s for others to arrive, longest in "
					      "%s. The late rank changes from call to call, so the "
					      "ranks' totals hide it.%s"
					    : "A rank spends %s in calls that move too little to "
					      "need it, longest in %s. Most likely the ranks are "
					      "late in turn, which their totals hide.%s",
				    seconds(analysis->out, lost_s),
				    describe_call(analysis, site->name, &site->location),
				    has_more_ranks_than_cpus(analysis)
					    ? " A node has more ranks than CPUs, which alone can "
					      "cause that."
					    : ""),
		    "Even out the work of each step, or let more work pass between the "
		    "points where ranks meet. A faster network would not help.");
}

/* The loss is that of both kinds of imbalance, and the text is about the larger. */
void find_load_imbalance(struct analysis *analysis)
{
	double static_s = analysis->inputs & INPUT_STATIC_IMBALANCE
				  ? analysis->workload->static_imbalance_s
				  : 0;
	double dynamic_s = analysis->inputs & INPUT_DYNAMIC_IMBALANCE
				   ? analysis->workload->dynamic_imbalance_s
				   : 0;
	double lost_s = static_s + dynamic_s;

	if (!loss_is_notable(analysis, lost_s))
		return;
	if (static_s >= dynamic_s)
		report_static_imbalance(analysis, lost_s);
	else
		report_dynamic_imbalance(analysis, lost_s);
}
