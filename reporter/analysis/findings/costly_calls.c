/* The rules for calls that are expensive in themselves, and not because a rank is late:
 * small_messages, large_messages, collective_bound, polling and io_bound. */
#include "reporter/analysis/findings/analysis.h"

static const char *share_of_run(struct analysis *analysis, double time_s)
{
	return describe_share(analysis, time_s / analysis->duration_s);
}

static uint64_t mean_bytes(const struct call_site *site)
{
	return site->stats.bytes / MAX(site->stats.count, 1);
}

static const char *describe_calls(struct analysis *analysis, const struct call_site *site)
{
	return analysis_printf(analysis, "%s, with %s%s%s", describe_site(analysis, site),
			       counted(analysis->out, site->stats.count, "call"),
			       mean_bytes(site) ? " of on average " : "",
			       mean_bytes(site) ? byte_size(analysis->out, mean_bytes(site)) : "");
}

/* Returns a space and a sentence if much of the cost of CLASS is waiting, and else an empty string.
 */
static const char *describe_knock_on(struct analysis *analysis, enum call_class class)
{
	const struct call_site *most = NULL;
	double cost_s = workload_cost_s(analysis->workload, class);
	double waiting_s = cost_s;
	double most_s = 0;

	array_for_each(const struct site_time, time, analysis->workload->site_times) {
		const struct site_waiting *waiting = time->site->waiting;

		waiting_s -= time->class == class ? time->seconds - time->waiting_s : 0;
		if (waiting && waiting->suffered.transfer_s + waiting->brief_s > most_s) {
			most = time->site;
			most_s = waiting->suffered.transfer_s + waiting->brief_s;
		}
	}
	if (waiting_s < KNOCK_ON_MIN_SHARE * cost_s)
		return "";
	return analysis_printf(analysis,
			       " That includes %s of the run in which ranks wait for others to "
			       "finish such calls%s%s.",
			       share_of_run(analysis, waiting_s), most ? ", above all in " : "",
			       most ? describe_site(analysis, most) : "");
}

/* If the unclaimed cost of CLASS is notable, claims it, puts it in LOST_S, and returns the
 * costliest call site of CLASS. Otherwise it returns NULL. */
static const struct call_site *claim_cost(struct analysis *analysis, enum call_class class,
					  double *lost_s)
{
	*lost_s = analysis->unclaimed.cost_s[class];
	if (!loss_is_notable(analysis, *lost_s))
		return NULL;
	analysis->unclaimed.cost_s[class] = 0;
	return workload_costliest_site(analysis->workload, class)->site;
}

/* Returns what the point-to-point or one-sided calls of CLASS have sent. Only the matrix counts the
 * messages of MPI_Startall and the empty ones. */
static struct flow flow_of(const struct run *run, enum call_class class)
{
	struct flow flow = {0};

	if (class == CALL_POINT_TO_POINT && run->matrix.links && run->matrix.links->len)
		return matrix_traffic(run).all;
	pointers_for_each(const struct call_site, site, run->sites)
		if (function_class(site->name) == class && site->stats.bytes)
			flow_add(&flow, (struct flow){site->stats.count, site->stats.bytes});
	return flow;
}

static bool has_large_messages(const struct run *run, enum call_class class)
{
	struct flow flow = flow_of(run, class);

	return flow.bytes / MAX(flow.count, 1) >= LARGE_MESSAGES_MIN_MEAN_BYTES;
}

/* The time often lies in MPI_Wait, but the line to change is the one that sends most often. Returns
 * FOUND if none sends more often than that. */
static const struct call_site *busiest_sender(const struct run *run, enum call_class class,
					      const struct call_site *found)
{
	pointers_for_each(const struct call_site, site, run->sites)
		if (function_class(site->name) == class &&
		    sizes_below(&site->sizes, LARGE_MESSAGES_MIN_MEAN_BYTES) >
			    sizes_below(&found->sizes, LARGE_MESSAGES_MIN_MEAN_BYTES))
			found = site;
	return found;
}

static const char *name_of_messages(enum call_class class)
{
	return class == CALL_ONE_SIDED ? "one-sided transfers" : "messages";
}

static void find_small_of_class(struct analysis *analysis, enum call_class class)
{
	struct flow flow = flow_of(analysis->run, class);
	double lost_s;
	const struct call_site *site = has_large_messages(analysis->run, class)
					       ? NULL
					       : claim_cost(analysis, class, &lost_s);

	if (!site)
		return;
	site = busiest_sender(analysis->run, class, site);
	add_finding(
		analysis, lost_s, site, NULL,
		analysis_printf(analysis,
				"The ranks spend %s of the run on %" PRIu64
				" small %s, of %s on average. Most come from %s.%s",
				share_of_run(analysis, lost_s), flow.count, name_of_messages(class),
				byte_size(analysis->out, flow.bytes / MAX(flow.count, 1)),
				describe_site(analysis, site), describe_knock_on(analysis, class)),
		"Each message takes time, however small it is. Pack what goes to the same rank "
		"into one message, or use fewer ranks with more work each.");
}

void find_small_messages(struct analysis *analysis)
{
	find_small_of_class(analysis, CALL_POINT_TO_POINT);
	find_small_of_class(analysis, CALL_ONE_SIDED);
}

static const char *describe_rate(struct analysis *analysis, uint64_t bytes, const char *where,
				 double transfer_s)
{
	const char *amount =
		analysis_printf(analysis, "%s%s", byte_size(analysis->out, bytes), where);

	if (transfer_s <= 0)
		return amount;
	return analysis_printf(analysis, "%s, at %s/s for each rank", amount,
			       real_byte_size(analysis->out, (double)bytes / transfer_s));
}

/* A call that has peers both on its node and elsewhere counts for the time between nodes. */
static const char *describe_rates(struct analysis *analysis, enum call_class class)
{
	const struct run *run = analysis->run;
	struct traffic traffic = class == CALL_POINT_TO_POINT && run->matrix.links
					 ? matrix_traffic(run)
					 : (struct traffic){.off_node_share = NAN};
	uint64_t on_node_bytes = traffic.by_locality[LOCALITY_ON_NODE].bytes;
	uint64_t off_node_bytes = traffic.by_locality[LOCALITY_OFF_NODE].bytes;
	double all_s = 0, off_node_s = 0;

	array_for_each(const struct site_time, time, analysis->workload->site_times) {
		if (time->class != class)
			continue;
		all_s += (time->seconds - time->waiting_s) * analysis->workload->workers->len;
		off_node_s += time->site->waiting ? time->site->waiting->off_node_transfer_s : 0;
	}
	if (isnan(traffic.off_node_share) || !on_node_bytes || !off_node_bytes)
		return describe_rate(analysis, flow_of(run, class).bytes,
				     isnan(traffic.off_node_share) ? ""
				     : off_node_bytes		   ? " between nodes"
								   : " within nodes",
				     all_s);
	return analysis_printf(
		analysis, "%s, and %s",
		describe_rate(analysis, off_node_bytes, " between nodes", off_node_s),
		describe_rate(analysis, on_node_bytes, " within nodes",
			      off_node_s > 0 && off_node_s < RATE_MAX_OFF_NODE_SHARE * all_s
				      ? all_s - off_node_s
				      : 0));
}

static void find_large_of_class(struct analysis *analysis, enum call_class class)
{
	double lost_s;
	const struct call_site *site = has_large_messages(analysis->run, class)
					       ? claim_cost(analysis, class, &lost_s)
					       : NULL;

	if (!site)
		return;
	add_finding(analysis, lost_s, site, NULL,
		    analysis_printf(analysis,
				    "Moving large %s takes %s of the run, above all in %s.%s The "
				    "ranks sent %s.",
				    name_of_messages(class), share_of_run(analysis, lost_s),
				    describe_site(analysis, site),
				    describe_knock_on(analysis, class),
				    describe_rates(analysis, class)),
		    "The bandwidth is the limit, so send fewer bytes: choose a decomposition with "
		    "less surface, send only what has changed, or use fewer ranks. Or compute "
		    "while the data moves, between MPI_Isend and MPI_Wait.");
}

void find_large_messages(struct analysis *analysis)
{
	find_large_of_class(analysis, CALL_POINT_TO_POINT);
	find_large_of_class(analysis, CALL_ONE_SIDED);
}

void find_collective_bound(struct analysis *analysis)
{
	double lost_s;
	const struct call_site *site = claim_cost(analysis, CALL_COLLECTIVE, &lost_s);

	if (!site)
		return;
	add_finding(analysis, lost_s, site, NULL,
		    analysis_printf(analysis,
				    "Collectives take %s of the run, not counting the waiting for "
				    "ranks that are still at work. The costliest is %s.%s",
				    share_of_run(analysis, lost_s), describe_calls(analysis, site),
				    describe_knock_on(analysis, CALL_COLLECTIVE)),
		    mean_bytes(site) >= LARGE_CALL_BYTES
			    ? "Move less data in it, overlap it with work in its nonblocking form, "
			      "or run on fewer nodes."
			    : "Call it less often, join several into one, drop barriers that "
			      "nothing needs, or use fewer ranks.");
}

void find_polling(struct analysis *analysis)
{
	double lost_s;
	const struct call_site *site = claim_cost(analysis, CALL_POLL, &lost_s);

	if (!site)
		return;
	add_finding(
		analysis, lost_s, site, NULL,
		analysis_printf(analysis,
				"The ranks spend %s of the run asking whether messages have come, "
				"above all in %s.%s "
				"The loop round it counts as work, so the true loss is higher.",
				share_of_run(analysis, lost_s), describe_calls(analysis, site),
				describe_knock_on(analysis, CALL_POLL)),
		"Where a rank has nothing else to do, block in MPI_Wait or MPI_Probe. Elsewhere, "
		"ask less often.");
}

void find_io_bound(struct analysis *analysis)
{
	double lost_s;
	const struct call_site *site = claim_cost(analysis, CALL_FILE, &lost_s);

	if (!site)
		return;
	add_finding(analysis, lost_s, site, NULL,
		    analysis_printf(
			    analysis,
			    "MPI's file calls hold the run up for %s of its time, above all %s.%s",
			    share_of_run(analysis, lost_s), describe_calls(analysis, site),
			    describe_knock_on(analysis, CALL_FILE)),
		    !site->stats.bytes ? "Open, close and synchronize files less often."
		    : mean_bytes(site) < LARGE_CALL_BYTES
			    ? "Read and write in fewer, larger pieces, with the collective calls "
			      "that end in _all."
			    : "Write less or less often, and check that the file is on the "
			      "parallel file system and striped over enough servers.");
}
