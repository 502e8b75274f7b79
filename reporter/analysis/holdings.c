#include "reporter/analysis/holdings.h"

#include <stdlib.h>

/* No processor has more hardware threads in a core. */
#define MAX_CPUS_PER_CORE 8

/* The start or the end of a run. */
struct event {
	double at_s; /* since the start of the job */
	unsigned run_index;
	int change; /* 1 for a start, and -1 for an end */
};

/* The state of a sweep over the events in order of time. */
struct sweep {
	const struct profile *profile;
	unsigned cpus_per_core;
	GHashTable *ranks_by_host; /* how many ranks are running on each host that has any */
	double covered_cpus;	   /* the job's CPUs on those hosts */
	int runs, partial_runs;	   /* how many are going on, and how many of those lack ranks */
	double threads;		   /* of those runs */
	/* What one thread would have held so far, if it had been there all the time. */
	double core_s, empty_nodes_core_s;
};

static int compare_host(const void *host, const void *node)
{
	return strcmp(host, ((const struct node_allocation *)node)->host);
}

const struct node_allocation *holdings_find_node(const struct profile *profile, const char *host)
{
	return profile->nodes->len ? bsearch(host, profile->nodes->data, profile->nodes->len,
					     sizeof(struct node_allocation), compare_host)
				   : NULL;
}

/* Nodes without a profiled step have not said how many cores the job has there. They are taken to
 * be like the others, which is believed only if it gives a whole number. */
unsigned holdings_cpus_per_core(const struct profile *profile)
{
	double cores = 0;
	double ratio;

	array_for_each(const struct node_allocation, node, profile->nodes)
		cores += (double)node->cores * profile->allocation.nodes / profile->nodes->len;
	ratio = cores > 0 ? profile->allocation.cpus / cores : 0;
	return ratio >= 1 && ratio <= MAX_CPUS_PER_CORE && fabs(ratio - round(ratio)) < 1e-9
		       ? (unsigned)round(ratio)
		       : 1;
}

static double cpus_on(const struct sweep *sweep, const char *host)
{
	const struct allocation *allocation = &sweep->profile->allocation;
	const struct node_allocation *node = holdings_find_node(sweep->profile, host);

	return node && node->cores ? (double)node->cores * sweep->cpus_per_core
				   : (double)allocation->cpus / MAX(allocation->nodes, 1);
}

static void move_ranks(struct sweep *sweep, const struct run *run, int change)
{
	array_for_each(const struct rank, rank, run->ranks) {
		int before = GPOINTER_TO_INT(g_hash_table_lookup(sweep->ranks_by_host, rank->host));

		if (before == 0 || before + change == 0)
			sweep->covered_cpus += change * cpus_on(sweep, rank->host);
		if (before + change == 0)
			g_hash_table_remove(sweep->ranks_by_host, rank->host);
		else
			g_hash_table_insert(sweep->ranks_by_host, (void *)rank->host,
					    GINT_TO_POINTER(before + change));
	}
	sweep->runs += change;
	sweep->partial_runs += run->ranks->len < run->size ? change : 0;
}

/* Missing ranks may have been on any node. */
static void advance(struct sweep *sweep, double by_s)
{
	const struct allocation *allocation = &sweep->profile->allocation;
	bool covers_all =
		sweep->partial_runs || g_hash_table_size(sweep->ranks_by_host) >= allocation->nodes;
	double cpus =
		covers_all ? allocation->cpus : CLAMP(sweep->covered_cpus, 0, allocation->cpus);

	sweep->core_s += by_s * cpus / MAX(sweep->threads, 1);
	sweep->empty_nodes_core_s += by_s * (allocation->cpus - cpus) / MAX(sweep->threads, 1);
}

/* A run of no length must start before it ends. */
static int compare_events(const void *a, const void *b)
{
	const struct event *first = a;
	const struct event *second = b;

	return ORDER(first->at_s, second->at_s) ?: ORDER(second->change, first->change);
}

static double suspended_s(const struct run *run)
{
	double longest_s = 0;

	array_for_each(const struct rank, rank, run->ranks)
		longest_s = MAX(longest_s, rank->suspended_s);
	return longest_s;
}

/* A run is taken to end as early as it would have without its suspension. */
static GArray *events_of(const struct profile *profile, const struct holding holdings[])
{
	GArray *events = array_new(struct event);

	for (unsigned i = 0; i < profile->runs->len; i++) {
		const struct run *run = profile->runs->pdata[i];
		double start_s = (run->start_unix_ms ? (double)run->start_unix_ms / 1000
						     : (double)run->start_unix_s) -
				 (double)profile->allocation.start_unix_s;
		struct event both[] = {{start_s, i, 1}, {start_s + holdings[i].length_s, i, -1}};

		g_array_append_vals(events, both, G_N_ELEMENTS(both));
	}
	g_array_sort(events, compare_events);
	return events;
}

/* The gaps must add up to the job's time outside runs. They can be off by a second, since Slurm
 * counts whole ones, and by more if the clocks differ. */
static struct gaps fit_gaps(struct gaps gaps, double outside_s)
{
	gaps.between_s = CLAMP(gaps.between_s, 0, outside_s);
	gaps.before_s = CLAMP(gaps.before_s, 0, outside_s - gaps.between_s);
	gaps.after_s = outside_s - gaps.between_s - gaps.before_s;
	return gaps;
}

struct gaps holdings_divide(const struct profile *profile, struct holding holdings[])
{
	g_autoptr(GHashTable) ranks_by_host = g_hash_table_new(NULL, NULL);
	g_autoptr(GArray) events = events_of(profile, holdings);
	struct sweep sweep = {profile, holdings_cpus_per_core(profile),
			      .ranks_by_host = ranks_by_host};
	struct gaps gaps = {.before_s =
				    events->len ? g_array_index(events, struct event, 0).at_s : 0};
	double now_s = gaps.before_s;
	double in_runs_s = 0;
	double suspension_s = 0; /* of the runs since the last gap, which it is a part of */

	array_for_each(const struct event, event, events) {
		const struct run *run = profile->runs->pdata[event->run_index];
		struct holding *holding = &holdings[event->run_index];

		if (sweep.runs) {
			advance(&sweep, event->at_s - now_s);
			in_runs_s += event->at_s - now_s;
		} else {
			gaps.between_s += MAX(event->at_s - now_s - suspension_s, 0);
			suspension_s = 0;
		}
		now_s = event->at_s;
		suspension_s = MAX(suspension_s, suspended_s(run));
		move_ranks(&sweep, run, event->change);
		sweep.threads += event->change * holding->threads;
		holding->core_s -= event->change * holding->threads * sweep.core_s;
		holding->empty_nodes_core_s -=
			event->change * holding->threads * sweep.empty_nodes_core_s;
	}
	return fit_gaps(gaps, MAX(profile->allocation.elapsed_s - in_runs_s, 0));
}
