/* Ranks that wait for others: slow_node, serial_phase and load_imbalance. */
#include <math.h>

#include "reporter/analysis/findings/analysis.h"
#include "reporter/analysis/nodes.h"
#include "reporter/model/hot_spots.h"

/* A narrower cause must explain this much of the imbalance. */
#define MOSTLY 0.7

enum {
	LISTED_HOSTS = 4
};

static const struct call_site *site_of_most_waiting(const struct analysis *analysis)
{
	const struct cost *most = NULL;

	for (unsigned i = 0; i < analysis->costs->len; i++)
		if (!most || analysis_cost(analysis, i)->waiting_s > most->waiting_s)
			most = analysis_cost(analysis, i);
	return most && most->waiting_s > analysis->fixed_imbalance_s / 10 ? most->site : NULL;
}

/* Without a site, they have run ahead into MPI_Finalize. */
static const char *where_others_wait(struct analysis *analysis)
{
	const struct call_site *site = site_of_most_waiting(analysis);

	if (!site)
		return "The others finish early.";
	return phrase(analysis, "The others wait longest in %s.",
		      phrase_of_call(analysis, site->name, &site->location));
}

/* Of the spots outside MPI whose busiest rank is among RANGES, the one where it leads by most. With
 * a FUNCTION, only that one's count. */
static const struct hot_spot *spot_of_lead(const struct stacks *stacks, const GArray *spots,
					   const GArray *ranges, const char *function,
					   double *lead_s)
{
	const struct hot_spot *best = NULL;

	*lead_s = 0;
	for (unsigned i = 0; i < spots->len; i++) {
		const struct hot_spot *spot = hot_spots_at(spots, i);
		double spot_lead_s = spot->of_rank.max - spot->seconds / stacks->ranks;

		if (!spot->inside && spot->location.caller &&
		    (!function || spot->location.caller == function) &&
		    ranges_hold(ranges, spot->of_rank.max_rank) && spot_lead_s > *lead_s) {
			best = spot;
			*lead_s = spot_lead_s;
		}
	}
	return best;
}

/* A sentence, after a space, if samples tell what the ranks of RANGES do that the others do not. */
static const char *code_of_lead(struct analysis *analysis, const GArray *ranges)
{
	const struct stacks *stacks = analysis->run->stacks;
	double lead_s, line_lead_s;
	const struct hot_spot *function =
		stacks ? spot_of_lead(stacks, stacks->functions, ranges, NULL, &lead_s) : NULL;
	const struct hot_spot *line;

	if (!function || lead_s < analysis->fixed_imbalance_s / 4)
		return "";
	line = spot_of_lead(stacks, stacks->lines, ranges, function->location.caller, &line_lead_s);
	return phrase(
		analysis, " Rank %u spends %s more CPU time than the average in %s%s.",
		function->of_rank.max_rank, seconds(analysis->out, lead_s),
		keep(analysis->out, format_caller(function->location.caller, LOCATION_WIDTH)),
		line ? phrase(analysis, ", above all at %s:%u",
			      keep(analysis->out, format_printable(basename(line->location.file))),
			      line->location.line)
		     : "");
}

/* How many of the first nodes stand clear of the rest with all their ranks; 0 unless few do. */
static unsigned count_slow_nodes(const GArray *nodes)
{
	double least_s = INFINITY;

	for (unsigned count = 1; count < nodes->len && count <= MAX(nodes->len / 4, 1); count++) {
		const struct node *node = nodes_at(nodes, count - 1);

		if (node->ranks < 2 || node->least_s < 0.85 * node->most_s)
			return 0;
		least_s = MIN(least_s, node->least_s);
		if (least_s > 1.1 * nodes_at(nodes, count)->mean_s)
			return count;
	}
	return 0;
}

static GArray *ranks_on(const struct analysis *analysis, const GArray *nodes, unsigned count)
{
	g_autoptr(GHashTable) hosts = g_hash_table_new(NULL, NULL);
	GArray *ranges = ranges_new();

	for (unsigned i = 0; i < count; i++)
		g_hash_table_add(hosts, (void *)nodes_at(nodes, i)->host);
	for (unsigned i = 0; i < analysis->workers->len; i++) {
		const struct rank *rank = analysis_worker(analysis, i);

		if (g_hash_table_contains(hosts, rank->host))
			ranges_append(ranges, rank->rank, rank->rank);
	}
	return ranges;
}

static bool find_slow_node(struct analysis *analysis)
{
	g_autoptr(GArray) nodes = nodes_of(analysis->workers);
	g_autoptr(GString) hosts = g_string_new(NULL);
	unsigned count = count_slow_nodes(nodes);
	double lost_s = nodes_at(nodes, 0)->mean_s - analysis->mean_work_s;
	struct finding *finding;
	GArray *ranges;

	if (!count || lost_s < MOSTLY * analysis->fixed_imbalance_s)
		return false;
	for (unsigned i = 0; i < MIN(count, LISTED_HOSTS); i++)
		g_string_append_printf(
			hosts, "%s%s", i ? "," : "",
			keep(analysis->out, format_printable(nodes_at(nodes, i)->host)));
	g_string_append(hosts, count > LISTED_HOSTS ? ",..." : "");
	ranges = ranks_on(analysis, nodes, count);
	finding = add_finding(
		analysis, "slow_node", lost_s,
		phrase(analysis,
		       "Every rank on %s (%s) worked about %s, against %s on a usual node. %s",
		       hosts->str, phrase_of_ranks(analysis, ranges),
		       seconds(analysis->out, nodes_at(nodes, (count - 1) / 2)->mean_s),
		       seconds(analysis->out, nodes_at(nodes, (count + nodes->len) / 2)->mean_s),
		       where_others_wait(analysis)),
		phrase(analysis,
		       "Run again with --exclude=%s. If that helps, tell the administrators; if "
		       "the same ranks are slow elsewhere, they have more work.",
		       hosts->str));
	finding->ranges = ranges;
	finding_name_site(finding, site_of_most_waiting(analysis));
	return true;
}

struct solitude {
	double all_s;		  /* in which about one rank works */
	double start_s, length_s; /* the longest stretch of that */
};

static struct solitude find_solitude(const struct analysis *analysis)
{
	const struct timeline *timeline = &analysis->run->timeline;
	struct solitude solitude = {0};
	double stretch_s = 0;

	for (unsigned i = 0; i < timeline_length(timeline); i++) {
		double start_s = i * timeline->step_s;
		double length_s = MIN(timeline->step_s, analysis->span_s - start_s);
		double working = (timeline->elapsed_s[i] - timeline->mpi_s[i]) / length_s;
		bool is_alone = working > 0.75 && working < 1.25;

		stretch_s = is_alone ? stretch_s + length_s : 0;
		solitude.all_s += is_alone ? length_s : 0;
		if (stretch_s > solitude.length_s) {
			solitude.length_s = stretch_s;
			solitude.start_s = start_s + length_s - stretch_s;
		}
	}
	return solitude;
}

/* A phase keeps the others in a few long calls. Many short ones are uneven steps. */
static bool find_serial_phase(struct analysis *analysis)
{
	const struct rank *busiest = analysis->busiest;
	const struct call_site *site = site_of_most_waiting(analysis);
	struct solitude solitude = find_solitude(analysis);
	double second_s = 0;
	double lost_s;
	struct finding *finding;
	GArray *ranges;

	for (unsigned i = 0; i < analysis->workers->len; i++)
		if (analysis_worker(analysis, i) != busiest)
			second_s = MAX(second_s, rank_work_s(analysis_worker(analysis, i)));
	lost_s = MIN(solitude.all_s, rank_work_s(busiest) - second_s) *
		 (1 - 1.0 / analysis->workers->len);
	if (lost_s < MOSTLY * analysis->fixed_imbalance_s ||
	    (site && site->stats.max_seconds < 0.3 * (rank_work_s(busiest) - second_s)))
		return false;
	ranges = ranges_new();
	ranges_append(ranges, busiest->rank, busiest->rank);
	finding = add_finding(analysis, "serial_phase", lost_s,
			      phrase(analysis,
				     "Rank %u worked alone for about %s, above all from %.3g to "
				     "%.3g s into the run.%s %s",
				     busiest->rank, seconds(analysis->out, solitude.all_s),
				     solitude.start_s, solitude.start_s + solitude.length_s,
				     code_of_lead(analysis, ranges), where_others_wait(analysis)),
			      "Share that phase among the ranks, or move it to a job of one task. "
			      "It is often the reading of input or the writing of results, and "
			      "more ranks will not shorten it.");
	finding->ranges = ranges;
	finding_name_site(finding, site);
	return true;
}

static void find_fixed_imbalance(struct analysis *analysis, double lost_s)
{
	double most_s = rank_work_s(analysis->busiest);
	GArray *ranges = ranges_new();
	struct finding *finding;

	for (unsigned i = 0; i < analysis->workers->len; i++) {
		const struct rank *rank = analysis_worker(analysis, i);

		if (rank_work_s(rank) >= most_s - analysis->fixed_imbalance_s / 4)
			ranges_append(ranges, rank->rank, rank->rank);
	}
	finding = add_finding(
		analysis, "load_imbalance", lost_s,
		phrase(analysis, "%s worked %s%s, and the average rank %s.%s %s",
		       phrase_of_ranks(analysis, ranges), ranges_count(ranges) > 1 ? "up to " : "",
		       seconds(analysis->out, most_s),
		       seconds(analysis->out, analysis->mean_work_s),
		       code_of_lead(analysis, ranges), where_others_wait(analysis)),
		"Divide the work more evenly: change the decomposition, or switch on the program's "
		"load balancing. A faster network would not help.");
	finding->ranges = ranges;
	finding_name_site(finding, site_of_most_waiting(analysis));
}

static bool has_more_ranks_than_cpus(const struct analysis *analysis)
{
	g_autoptr(GArray) nodes = nodes_of(analysis->run->ranks);
	uint32_t host_cpus = analysis->busiest->binding.host_cpus;

	for (unsigned i = 0; i < nodes->len; i++)
		if (nodes_at(nodes, i)->host == analysis->busiest->host)
			return host_cpus && nodes_at(nodes, i)->ranks > host_cpus;
	return false;
}

static void find_moving_imbalance(struct analysis *analysis, double lost_s)
{
	const struct call_site *site = site_of_most_waiting(analysis);

	if (!site)
		return;
	finding_name_site(
		add_finding(analysis, "load_imbalance", lost_s,
			    phrase(analysis,
				   analysis->moving_is_measured
					   ? "A rank waits %s for others to arrive, longest in "
					     "%s. The late rank changes from call to call, so the "
					     "ranks' totals hide it.%s"
					   : "A rank spends %s in calls that move too little to "
					     "need it, longest in %s. Most likely the ranks are "
					     "late in turn, which their totals hide.%s",
				   seconds(analysis->out, lost_s),
				   phrase_of_call(analysis, site->name, &site->location),
				   has_more_ranks_than_cpus(analysis)
					   ? " A node has more ranks than CPUs, which alone can "
					     "cause that."
					   : ""),
			    "Even out the work of each step, or let more work pass between the "
			    "points where ranks meet. A faster network would not help."),
		site);
}

void find_imbalance(struct analysis *analysis)
{
	double fixed_s = analysis->fixed_imbalance_s;
	double moving_s = analysis->moving_imbalance_s;

	if (loss_is_notable(analysis, fixed_s) &&
	    (find_slow_node(analysis) || find_serial_phase(analysis)))
		fixed_s = 0;
	if (!loss_is_notable(analysis, fixed_s + moving_s))
		return;
	if (fixed_s >= moving_s)
		find_fixed_imbalance(analysis, fixed_s + moving_s);
	else
		find_moving_imbalance(analysis, fixed_s + moving_s);
}
