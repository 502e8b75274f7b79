/* Calls that are dear in themselves: small_messages, collective_bound, polling and io_bound. */
#include <inttypes.h>

#include "reporter/analysis/findings/analysis.h"

enum {
	/* Below this, a message's time is mostly latency on any network. */
	SMALL_BYTES = 1024,
	LARGE_BYTES = 64 * 1024,
	/* For a rank, in each second of the time in question. */
	MANY_CALLS_PER_S = 2000,
};

static const char *share_of_run(struct analysis *analysis, double time_s)
{
	return phrase_of_share(analysis, time_s / analysis->span_s);
}

static uint64_t mean_bytes(const struct call_site *site)
{
	return site->stats.bytes / MAX(site->stats.count, 1);
}

static const char *describe(struct analysis *analysis, const struct call_site *site)
{
	return phrase(analysis, "%s (%s%s%s)",
		      phrase_of_call(analysis, site->name, &site->location),
		      counted(analysis->out, site->stats.count, "call"),
		      mean_bytes(site) ? ", on average " : "",
		      mean_bytes(site) ? keep(analysis->out, format_bytes(mean_bytes(site))) : "");
}

static void find_small_messages(struct analysis *analysis)
{
	double lost_s = workload_transfer_s(analysis, CALL_POINT_TO_POINT);
	const struct run *run = analysis->run;
	struct sizes sizes = run_sizes(run, CALL_POINT_TO_POINT);
	struct flow all = run->matrix.links ? matrix_traffic(run).all : (struct flow){0};
	/* The matrix has the empty messages too. */
	double large = (double)sizes_below(&sizes, UINT64_MAX) -
		       (double)sizes_below(&sizes, SMALL_BYTES) + (double)sizes.unknown;
	double small = (double)all.count - large;
	const struct cost *costliest = workload_costliest(analysis, CALL_POINT_TO_POINT);
	const struct call_site *most = costliest ? costliest->site : NULL;

	if (!most || !loss_is_notable(analysis, lost_s) || small < 4 * large ||
	    all.bytes / MAX(all.count, 1) > 4 * (uint64_t)SMALL_BYTES ||
	    small / analysis->workers->len < MANY_CALLS_PER_S * lost_s)
		return;
	for (unsigned i = 0; i < run->sites->len; i++)
		if (function_class(run_site(run, i)->name) == CALL_POINT_TO_POINT &&
		    sizes_below(&run_site(run, i)->sizes, SMALL_BYTES) >
			    sizes_below(&most->sizes, SMALL_BYTES))
			most = run_site(run, i);
	finding_name_site(
		add_finding(analysis, "small_messages", lost_s,
			    phrase(analysis,
				   "Exchanging messages takes %s of the run, and %s of them are "
				   "under 1 KiB. Most come from %s.",
				   share_of_run(analysis, lost_s),
				   phrase_of_share(analysis, small / (double)all.count),
				   describe(analysis, most)),
			    "Pack what goes to the same rank into one message, or use fewer ranks "
			    "with more work each. Each message costs time, however small it is."),
		most);
}

static void find_collective_bound(struct analysis *analysis)
{
	double lost_s = workload_transfer_s(analysis, CALL_COLLECTIVE);
	const struct cost *cost = workload_costliest(analysis, CALL_COLLECTIVE);

	if (!cost || !loss_is_notable(analysis, lost_s))
		return;
	finding_name_site(
		add_finding(analysis, "collective_bound", lost_s,
			    phrase(analysis,
				   "Collectives take %s of the run, beyond what uneven work "
				   "explains. The dearest is %s.",
				   share_of_run(analysis, lost_s), describe(analysis, cost->site)),
			    mean_bytes(cost->site) >= LARGE_BYTES
				    ? "Move less data in it, overlap it with work in its "
				      "nonblocking form, or run on fewer nodes."
				    : "Call it less often, join several into one, drop barriers "
				      "that nothing needs, or use fewer ranks."),
		cost->site);
}

/* All of the time counts, waiting too: a blocking call would leave the CPU to MPI's progress. */
static void find_polling(struct analysis *analysis)
{
	const struct cost *most = NULL;
	double lost_s = 0;
	double calls = 0;

	for (unsigned i = 0; i < analysis->costs->len; i++) {
		const struct cost *cost = analysis_cost(analysis, i);

		if (cost->class != CALL_POLL)
			continue;
		lost_s += cost->seconds;
		calls +=
			(double)cost->site->stats.count * cost->seconds / cost->site->stats.seconds;
		if (!most || cost->seconds > most->seconds)
			most = cost;
	}
	if (!most || !loss_is_notable(analysis, lost_s) || calls < MANY_CALLS_PER_S / 4.0 * lost_s)
		return;
	finding_name_site(
		add_finding(analysis, "polling", lost_s,
			    phrase(analysis,
				   "Asking whether messages are there takes %s of the run, above "
				   "all in %s. The loop round it counts as work, so the true loss "
				   "is higher.",
				   share_of_run(analysis, lost_s), describe(analysis, most->site)),
			    "Where a rank has nothing else to do, block in MPI_Wait or MPI_Probe, "
			    "which also lets the next report show who is late. Elsewhere, ask "
			    "less often."),
		most->site);
}

static void find_io_bound(struct analysis *analysis)
{
	const struct cost *cost = workload_costliest(analysis, CALL_FILE);
	double lost_s = MIN(analysis->slowest_io_s, analysis->span_s - analysis->mean_work_s);
	const struct call_site *site = cost ? cost->site : NULL;

	if (!site || !loss_is_notable(analysis, lost_s))
		return;
	finding_name_site(
		add_finding(
			analysis, "io_bound", lost_s,
			phrase(analysis,
			       "MPI's file calls hold the run up for %s of its time, above all %s.",
			       share_of_run(analysis, lost_s), describe(analysis, site)),
			!site->stats.bytes ? "Open, close and synchronize files less often."
			: mean_bytes(site) < LARGE_BYTES
				? "Read and write in fewer, larger pieces, with the collective "
				  "calls that end in _all."
				: "Write less or less often, and check that the file is on the "
				  "parallel file system and striped over enough servers."),
		site);
}

void find_costly_calls(struct analysis *analysis)
{
	find_small_messages(analysis);
	find_collective_bound(analysis);
	find_polling(analysis);
	find_io_bound(analysis);
}
