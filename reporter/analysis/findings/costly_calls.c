/* The rules for calls that are expensive in themselves, and not because a rank is late:
 * small_messages, collective_bound, polling and io_bound. */
#include "reporter/analysis/findings/analysis.h"

static const char *share_of_run(struct analysis *analysis, double time_s)
{
	return describe_share(analysis, time_s / analysis->duration_s);
}

static uint64_t mean_bytes(const struct call_site *site)
{
	return site->stats.bytes / MAX(site->stats.count, 1);
}

static const char *describe_site(struct analysis *analysis, const struct call_site *site)
{
	return analysis_printf(
		analysis, "%s (%s%s%s)", describe_call(analysis, site->name, &site->location),
		counted(analysis->out, site->stats.count, "call"),
		mean_bytes(site) ? ", on average " : "",
		mean_bytes(site) ? keep(analysis->out, format_bytes(mean_bytes(site))) : "");
}

void find_small_messages(struct analysis *analysis)
{
	double lost_s = workload_transfer_s(analysis->workload, CALL_POINT_TO_POINT);
	const struct run *run = analysis->run;
	struct sizes sizes = run_sizes(run, CALL_POINT_TO_POINT);
	struct flow all = run->matrix.links ? matrix_traffic(run).all : (struct flow){0};
	/* The histogram lacks the empty messages, so the small ones are what the matrix has beyond
	 * the large ones. */
	double large = (double)sizes_below(&sizes, UINT64_MAX) -
		       (double)sizes_below(&sizes, SMALL_MESSAGE_BYTES) + (double)sizes.unknown;
	double small = (double)all.count - large;
	const struct call_site *site =
		workload_costliest_site(analysis->workload, CALL_POINT_TO_POINT);

	if (!site || !loss_is_notable(analysis, lost_s) ||
	    small < MIN_SMALL_PER_LARGE_MESSAGE * large ||
	    all.bytes / MAX(all.count, 1) > SMALL_MESSAGES_MAX_MEAN_BYTES ||
	    small / analysis->workload->workers->len < SMALL_MESSAGES_MIN_PER_S * lost_s)
		return;
	/* The time often lies in MPI_Wait, but the line to change is the one that sends. */
	for (unsigned i = 0; i < run->sites->len; i++)
		if (function_class(run_site(run, i)->name) == CALL_POINT_TO_POINT &&
		    sizes_below(&run_site(run, i)->sizes, SMALL_MESSAGE_BYTES) >
			    sizes_below(&site->sizes, SMALL_MESSAGE_BYTES))
			site = run_site(run, i);
	add_finding(
		analysis, lost_s, site, NULL,
		analysis_printf(analysis,
				"Exchanging messages takes %s of the run, and %s of them are "
				"under 1 KiB. Most come from %s.",
				share_of_run(analysis, lost_s),
				describe_share(analysis, small / (double)all.count),
				describe_site(analysis, site)),
		"Pack what goes to the same rank into one message, or use fewer ranks with more "
		"work each. Each message costs time, however small it is.");
}

void find_collective_bound(struct analysis *analysis)
{
	double lost_s = workload_transfer_s(analysis->workload, CALL_COLLECTIVE);
	const struct call_site *site = workload_costliest_site(analysis->workload, CALL_COLLECTIVE);

	if (!site || !loss_is_notable(analysis, lost_s))
		return;
	add_finding(analysis, lost_s, site, NULL,
		    analysis_printf(analysis,
				    "Collectives take %s of the run, beyond what uneven work "
				    "explains. The dearest is %s.",
				    share_of_run(analysis, lost_s), describe_site(analysis, site)),
		    mean_bytes(site) >= LARGE_CALL_BYTES
			    ? "Move less data in it, overlap it with work in its "
			      "nonblocking form, or run on fewer nodes."
			    : "Call it less often, join several into one, drop barriers "
			      "that nothing needs, or use fewer ranks.");
}

/* All of the time counts, waiting too: a blocking call would leave the CPU to MPI's progress. */
void find_polling(struct analysis *analysis)
{
	const struct site_time *longest = NULL;
	double lost_s = 0;
	double calls = 0; /* of the mean worker */

	array_for_each(const struct site_time, time, analysis->workload->site_times) {
		if (time->class != CALL_POLL)
			continue;
		lost_s += time->seconds;
		calls +=
			(double)time->site->stats.count * time->seconds / time->site->stats.seconds;
		if (!longest || time->seconds > longest->seconds)
			longest = time;
	}
	if (!longest || !loss_is_notable(analysis, lost_s) ||
	    calls < POLLING_MIN_CALLS_PER_S * lost_s)
		return;
	add_finding(analysis, lost_s, longest->site, NULL,
		    analysis_printf(analysis,
				    "Asking whether messages are there takes %s of the run, above "
				    "all in %s. The loop round it counts as work, so the true loss "
				    "is higher.",
				    share_of_run(analysis, lost_s),
				    describe_site(analysis, longest->site)),
		    "Where a rank has nothing else to do, block in MPI_Wait or MPI_Probe, which "
		    "also lets the next report show who is late. Elsewhere, ask less often.");
}

void find_io_bound(struct analysis *analysis)
{
	const struct call_site *site = workload_costliest_site(analysis->workload, CALL_FILE);
	double lost_s = MIN(analysis->workload->slowest_io_s,
			    analysis->duration_s - analysis->workload->mean_work_s);

	if (!site || !loss_is_notable(analysis, lost_s))
		return;
	add_finding(analysis, lost_s, site, NULL,
		    analysis_printf(
			    analysis,
			    "MPI's file calls hold the run up for %s of its time, above all %s.",
			    share_of_run(analysis, lost_s), describe_site(analysis, site)),
		    !site->stats.bytes ? "Open, close and synchronize files less often."
		    : mean_bytes(site) < LARGE_CALL_BYTES
			    ? "Read and write in fewer, larger pieces, with the collective "
			      "calls that end in _all."
			    : "Write less or less often, and check that the file is on the "
			      "parallel file system and striped over enough servers.");
}
