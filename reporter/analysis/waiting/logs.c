/* Makes the sample of calls from the ranks' call logs. */
#include "reporter/analysis/waiting/steps.h"

static const struct logged_call *last_call_of(const struct call_log *log)
{
	return &g_array_index(log->calls, struct logged_call, log->calls->len - 1);
}

/* The ranks of a host share a counter, so they must agree on the length of its ticks. Returns a
 * table from each host to the log that gives that length and the host's time 0. */
static GHashTable *choose_references(const struct run *run)
{
	GHashTable *by_host = g_hash_table_new(NULL, NULL);

	array_for_each(struct call_log, log, run->call_logs) {
		const struct rank *rank = run_find_rank(run, log->rank);
		const struct call_log *other =
			rank ? g_hash_table_lookup(by_host, rank->host) : NULL;

		if (rank &&
		    (!other || last_call_of(other)->start_ticks < last_call_of(log)->start_ticks))
			g_hash_table_insert(by_host, (void *)rank->host, log);
	}
	return by_host;
}

static void add_calls(struct sampled_rank *rank, const struct call_log *log,
		      const struct call_log *reference, GHashTable *site_by_id)
{
	array_for_each(const struct logged_call, call, log->calls) {
		double start_s = (double)(int64_t)(call->start_ticks - reference->origin_ticks) *
				 reference->tick_s;

		g_array_append_vals(
			rank->calls,
			&(struct sampled_call){
				start_s, start_s + (double)call->ticks * reference->tick_s,
				g_hash_table_lookup(site_by_id, GUINT_TO_POINTER(call->site_id)),
				.link_count = call->link_count, .flags = call->flags},
			1);
	}
	g_array_append_vals(rank->links, log->links->data, log->links->len);
	rank->counts_sends = log->counts_sends;
	rank->counts_receives = log->counts_receives;
	rank->lacks_messages = log->lacks_messages;
	sampled_rank_finish(rank, log->reaches_end);
}

static int by_host_and_start(const void *a, const void *b)
{
	const struct series *first = *(struct series *const *)a;
	const struct series *second = *(struct series *const *)b;

	return strcmp(first->rank->host, second->rank->host)
		       ?: ORDER(first->first->start_s, second->first->start_s);
}

/* The hosts' counters drift apart in a long run. So only the series of a host that overlap in time
 * are put on one clock, and each such clock is aligned by itself. With one host there is nothing to
 * align. */
static void assign_clocks(struct call_sample *sample)
{
	g_autoptr(GPtrArray) all = g_ptr_array_new();
	const char *host = NULL;
	double end_s = 0;

	sample_for_each_series(series, sample)
		g_ptr_array_add(all, series);
	g_ptr_array_sort(all, by_host_and_start);
	sample->clock_count = 0;
	pointers_for_each(struct series, series, all) {
		if (series->rank->host != host || series->first->start_s > end_s) {
			sample->clock_count++;
			host = series->rank->host;
			end_s = series->last->end_s;
		}
		end_s = MAX(end_s, series->last->end_s);
		series->clock = sample->clock_count - 1;
	}
}

struct call_sample *logs_sample(const struct run *run, GHashTable *site_by_id)
{
	g_autoptr(GHashTable) references = choose_references(run);
	struct call_sample *sample = call_sample_new(run);

	array_for_each(const struct call_log, log, run->call_logs) {
		struct sampled_rank *rank = call_sample_add_rank(sample, log->rank);

		if (rank)
			add_calls(rank, log, g_hash_table_lookup(references, rank->host),
				  site_by_id);
	}
	if (g_hash_table_size(references) > 1)
		assign_clocks(sample);
	return sample;
}
