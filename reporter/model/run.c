#include "reporter/model/run.h"

#include <stdlib.h>
#include <string.h>

/* A rank that dies sooner than this in MPI_Finalize has not hung. When one rank exits with an
 * error, the launcher may kill others that are just about to return. */
#define BRIEF_FINALIZE_S 0.5

static const struct {
	const char *name;
	const char *explanation;
} caveats[] = {
	{"unseen_calls",
	 "its calls are not all counted. A library that is opened with RTLD_DEEPBIND "
	 "reaches MPI without passing the profiler; open it without that flag"},
	{"mixed_ranks", "it ran beside another that its launcher gave the same name, so each may "
			"hold ranks of the other"},
	{"unseen_suspension", "the job was suspended, and that time could not be left out"},
};

const char *caveat_name(enum caveat caveat)
{
	return caveats[g_bit_nth_lsf(caveat, -1)].name;
}

const char *caveat_explanation(enum caveat caveat)
{
	return caveats[g_bit_nth_lsf(caveat, -1)].explanation;
}

bool rank_hangs_in_finalize(const struct rank *rank)
{
	return rank->finalized && rank->current_call.is_inside && rank->current_call.name &&
	       is_init_or_finalize(rank->current_call.name) &&
	       !(rank->current_call.seconds < BRIEF_FINALIZE_S);
}

static GPtrArray *new_site_array(void)
{
	return g_ptr_array_new_with_free_func((GDestroyNotify)site_free);
}

struct run *run_new(void)
{
	struct run *run = g_new0(struct run, 1);

	run->ranks = array_new(struct rank);
	run->sites = new_site_array();
	return run;
}

static void clear_samples_and_trace(struct run *run)
{
	g_clear_pointer(&run->stacks, stacks_free);
	g_clear_pointer(&run->trace, trace_free);
	frames_clear(&run->frames);
}

void run_free(struct run *run)
{
	if (!run)
		return;
	for (unsigned i = 0; i < run->ranks->len; i++)
		current_call_clear(&run_rank(run, i)->current_call);
	g_array_unref(run->ranks);
	g_ptr_array_unref(run->sites);
	matrix_clear(&run->matrix);
	g_clear_pointer(&run->call_logs, g_array_unref);
	g_clear_pointer(&run->regions, g_ptr_array_unref);
	clear_samples_and_trace(run);
	g_clear_pointer(&run->site_by_key, g_hash_table_unref);
	g_clear_pointer(&run->rank_numbers, g_hash_table_unref);
	g_free(run);
}

/* Empties SITES into RUN. A call site that RUN has already is joined with it through ADD. */
static void take_sites(struct run *run, GPtrArray *sites,
		       void (*add)(struct call_site *, const struct call_site *))
{
	for (unsigned i = 0; i < sites->len; i++) {
		struct call_site *site = sites->pdata[i];
		g_autofree char *key = site_key(site);
		struct call_site *same = g_hash_table_lookup(run->site_by_key, key);

		if (same) {
			add(same, site);
			continue;
		}
		g_hash_table_insert(run->site_by_key, g_steal_pointer(&key), site);
		g_ptr_array_add(run->sites, g_steal_pointer(&sites->pdata[i]));
	}
	g_ptr_array_set_size(sites, 0);
}

void run_join_sites(struct run *run)
{
	g_autoptr(GPtrArray) unjoined = run->sites;

	g_clear_pointer(&run->site_by_key, g_hash_table_unref);
	run->site_by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	run->sites = new_site_array();
	take_sites(run, unjoined, site_add_calls);
}

struct run *run_sites_to_depth(const struct run *run, unsigned depth)
{
	struct run *joined = run_new();

	for (unsigned i = 0; i < run->sites->len; i++) {
		struct call_site *site;

		if (is_init_or_finalize(run_site(run, i)->name))
			continue;
		site = site_copy(run_site(run, i));
		if (site->stack)
			g_array_set_size(site->stack, MIN(site->stack->len, MAX(depth, 1)));
		if (depth == 0)
			site->location = (struct location){0};
		g_ptr_array_add(joined->sites, site);
	}
	run_join_sites(joined);
	run_sort(joined);
	return joined;
}

/* Returns whether MORE has a new lowest rank. */
static bool note_ranks(struct run *run, const GArray *more)
{
	uint32_t lowest_before = run->lowest_rank;

	for (unsigned i = 0; i < more->len; i++) {
		uint32_t rank = g_array_index(more, struct rank, i).rank;

		g_hash_table_add(run->rank_numbers, GUINT_TO_POINTER(rank));
		run->lowest_rank = MIN(run->lowest_rank, rank);
	}
	return run->lowest_rank != lowest_before;
}

static void index_ranks(struct run *run)
{
	if (run->rank_numbers)
		return;
	run->rank_numbers = g_hash_table_new(NULL, NULL);
	run->lowest_rank = UINT32_MAX;
	note_ranks(run, run->ranks);
}

bool run_shares_rank(struct run *run, const struct run *other)
{
	index_ranks(run);
	for (unsigned i = 0; i < other->ranks->len; i++)
		if (g_hash_table_contains(run->rank_numbers,
					  GUINT_TO_POINTER(run_rank(other, i)->rank)))
			return true;
	return false;
}

size_t run_sample_and_trace_bytes(const struct run *run)
{
	const struct stacks *stacks = run->stacks;
	size_t rows =
		stacks ? stacks->branches->len + (stacks->leaves ? stacks->leaves->len : 0) : 0;

	return 400 * (size_t)frames_count(&run->frames) + 30 * rows +
	       (run->trace ? 30 * run->trace->event_count : 0);
}

void run_drop_samples_and_trace(struct run *run)
{
	run->lacks_samples_and_trace |= run->stacks || run->trace;
	clear_samples_and_trace(run);
}

static void merge_samples_and_trace(struct run *sum, struct run *more)
{
	g_autofree uint32_t *numbers = frames_merge(&sum->frames, &more->frames);

	if (more->stacks && !sum->stacks)
		sum->stacks = stacks_new();
	if (more->stacks)
		stacks_merge(sum->stacks, more->stacks, numbers);
	if (more->trace && !sum->trace)
		sum->trace = trace_new();
	if (more->trace)
		trace_merge(sum->trace, more->trace, numbers);
	if (sum->lacks_samples_and_trace)
		clear_samples_and_trace(sum);
}

void run_merge(struct run *sum, struct run *more)
{
	index_ranks(sum);
	fields_merge(&run_record, sum, more, note_ranks(sum, more->ranks));
	sum->caveats |= more->caveats;
	g_array_append_vals(sum->ranks, more->ranks->data, more->ranks->len);
	g_array_set_size(more->ranks, 0);
	matrix_add(sum, &more->matrix);
	timeline_add(&sum->timeline, &more->timeline);
	call_logs_merge(&sum->call_logs, &more->call_logs);
	sum->lacks_regions |= !regions_merge(&sum->regions, &more->regions);
	merge_samples_and_trace(sum, more);

	if (!sum->site_by_key)
		run_join_sites(sum);
	take_sites(sum, more->sites, site_add_ranks);
	if (sum->ranks->len > MAX_RANKS_WITH_STATS)
		run_drop_per_rank(sum);
}

void run_drop_per_rank(struct run *run)
{
	for (unsigned i = 0; i < run->sites->len; i++)
		g_clear_pointer(&run_site(run, i)->per_rank, g_array_unref);
}

void run_drop_logs_and_callers(struct run *run)
{
	g_clear_pointer(&run->call_logs, g_array_unref);
	pointers_for_each(struct call_site, site, run->sites)
		g_clear_pointer(&site->callers, g_array_unref);
}

const struct rank *run_find_rank(const struct run *run, uint32_t rank)
{
	return bsearch(&rank, run->ranks->data, run->ranks->len, sizeof(struct rank),
		       compare_leading_ranks);
}

const struct rank *run_rank_with_most_memory(const struct run *run)
{
	const struct rank *largest = run_rank(run, 0);

	array_for_each(const struct rank, rank, run->ranks)
		if (rank->usage.peak_memory_bytes > largest->usage.peak_memory_bytes)
			largest = rank;
	return largest;
}

GPtrArray *run_steps(const struct run *run)
{
	GPtrArray *steps = g_ptr_array_new();

	for (unsigned i = 0; i < run->ranks->len; i++)
		if (run_rank(run, i)->step &&
		    !g_ptr_array_find(steps, run_rank(run, i)->step, NULL))
			g_ptr_array_add(steps, (void *)run_rank(run, i)->step);
	return steps;
}

static int by_descending_time(const struct call_stats *a, const struct call_stats *b)
{
	return ORDER(b->seconds, a->seconds);
}

static int compare_sites(const void *a, const void *b)
{
	const struct call_site *first = *(struct call_site *const *)a;
	const struct call_site *second = *(struct call_site *const *)b;
	int order = by_descending_time(&first->stats, &second->stats);
	g_autofree char *first_key = order ? NULL : site_key(first);
	g_autofree char *second_key = order ? NULL : site_key(second);

	return order ? order : strcmp(first_key, second_key);
}

void run_sort(struct run *run)
{
	array_sort(run->ranks, compare_leading_ranks);
	g_ptr_array_sort(run->sites, compare_sites);
	if (run->trace)
		g_array_sort(run->trace->logs, compare_leading_ranks);
	for (unsigned i = 0; i < run->sites->len; i++)
		site_sort_per_rank(run->sites->pdata[i]);
}

static int compare_functions(const void *a, const void *b)
{
	return by_descending_time(&((const struct function *)a)->stats,
				  &((const struct function *)b)->stats);
}

GArray *run_functions(const struct run *run)
{
	GArray *functions = array_new(struct function);

	pointers_for_each(const struct call_site, site, run->sites) {
		unsigned at = 0;

		while (at < functions->len &&
		       g_array_index(functions, struct function, at).name != site->name)
			at++;
		if (at == functions->len)
			g_array_append_vals(functions, &(struct function){.name = site->name}, 1);
		call_stats_add(&g_array_index(functions, struct function, at).stats, &site->stats);
	}
	g_array_sort(functions, compare_functions);
	return functions;
}

struct sizes run_sizes(const struct run *run, enum call_class class)
{
	struct sizes sizes = {0};

	for (unsigned i = 0; i < run->sites->len; i++)
		if (function_class(run_site(run, i)->name) == class)
			sizes_add(&sizes, &run_site(run, i)->sizes);
	return sizes;
}

uint32_t run_unfinished_ranks(const struct run *run)
{
	uint32_t count = 0;

	for (unsigned i = 0; i < run->ranks->len; i++)
		count += !run_rank(run, i)->finalized;
	return count;
}

uint32_t run_ranks_in_finalize(const struct run *run)
{
	uint32_t count = 0;

	for (unsigned i = 0; i < run->ranks->len; i++)
		count += rank_hangs_in_finalize(run_rank(run, i));
	return count;
}

uint32_t run_host_count(const struct run *run)
{
	g_autoptr(GHashTable) hosts = g_hash_table_new(NULL, NULL);

	for (unsigned i = 0; i < run->ranks->len; i++)
		g_hash_table_add(hosts, (void *)run_rank(run, i)->host);
	return g_hash_table_size(hosts);
}

bool run_has_unequal_intervals(const struct run *run)
{
	double shortest_s = G_MAXDOUBLE;
	double longest_s = 0;
	bool was_paused = false;

	for (unsigned i = 0; i < run->ranks->len; i++) {
		shortest_s = MIN(shortest_s, run_rank(run, i)->elapsed_s);
		longest_s = MAX(longest_s, run_rank(run, i)->elapsed_s);
		was_paused |= run_rank(run, i)->paused_s > 0;
	}
	return was_paused && shortest_s < longest_s / 2;
}

bool run_has_estimates(const struct run *run)
{
	for (unsigned i = 0; i < run->sites->len; i++)
		if (run_site(run, i)->stats.is_estimated)
			return true;
	return false;
}

bool run_is_running(const struct run *run)
{
	for (unsigned i = 0; i < run->ranks->len; i++)
		if (run_rank(run, i)->is_running)
			return true;
	return false;
}

bool run_is_lower_bound(const struct run *run)
{
	for (unsigned i = 0; i < run->ranks->len; i++)
		if (run_rank(run, i)->is_lower_bound)
			return true;
	return false;
}

bool run_is_complete(const struct run *run)
{
	return run->ranks->len == run->size && run_unfinished_ranks(run) == 0 &&
	       run_ranks_in_finalize(run) == 0 && !run->caveats;
}
