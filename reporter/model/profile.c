#include "reporter/model/profile.h"

#include <string.h>

#include "reporter/model/callers.h"
#include "reporter/util/ranges.h"

/* The room for the stack samples and traces of all runs. It keeps a profile well below the size at
 * which it could not be read again. */
#define MAX_SAMPLE_AND_TRACE_BYTES ((size_t)192 << 20)

/* The room for the calls and links in the call logs of all runs. */
#define MAX_CALL_LOGS_SIZE ((size_t)4 << 20)

struct profile *profile_new(void)
{
	struct profile *profile = g_new0(struct profile, 1);

	profile->runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
	profile->nodes = array_new(struct node_allocation);
	profile->profiled_steps = ranges_new();
	profile->run_by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	return profile;
}

void profile_free(struct profile *profile)
{
	if (!profile)
		return;
	g_ptr_array_unref(profile->runs);
	g_array_unref(profile->nodes);
	g_array_unref(profile->profiled_steps);
	g_hash_table_unref(profile->run_by_key);
	g_free(profile);
}

static struct run *insert_run(struct profile *profile, struct run *run)
{
	for (;; run->repeat++) {
		g_autofree char *key = g_strdup_printf("%u %u %s", run->size, run->repeat, run->id);
		struct run *same = g_hash_table_lookup(profile->run_by_key, key);

		if (!same) {
			g_hash_table_insert(profile->run_by_key, g_steal_pointer(&key), run);
			g_ptr_array_add(profile->runs, run);
			return run;
		}
		if (!run_shares_rank(same, run)) {
			run_merge(same, run);
			run_free(run);
			return same;
		}
	}
}

/* A job of very many runs keeps the logs of those with the most time in MPI. */
static void limit_call_logs(struct profile *profile)
{
	while (profile->call_logs_size > MAX_CALL_LOGS_SIZE) {
		struct run *least = NULL;
		double least_s = INFINITY;

		pointers_for_each(struct run, run, profile->runs) {
			double mpi_s = 0;

			for (unsigned i = 0; run->call_logs && i < run->ranks->len; i++)
				mpi_s += run_rank(run, i)->mpi_s;
			if (run->call_logs && mpi_s < least_s) {
				least = run;
				least_s = mpi_s;
			}
		}
		if (!least)
			return;
		profile->call_logs_size -= call_logs_size(least->call_logs);
		g_clear_pointer(&least->call_logs, g_array_unref);
	}
}

struct run *profile_add_run(struct profile *profile, struct run *run)
{
	size_t options_bytes = 0;

	profile->call_logs_size += call_logs_size(run->call_logs);
	run = insert_run(profile, run);
	limit_call_logs(profile);
	for (unsigned i = 0; (run->stacks || run->trace) && i < profile->runs->len; i++)
		options_bytes += run_sample_and_trace_bytes(profile->runs->pdata[i]);
	if (options_bytes > MAX_SAMPLE_AND_TRACE_BYTES)
		run_drop_samples_and_trace(run);
	return run;
}

void profile_merge(struct profile *profile, struct profile *part)
{
	fields_merge(&profile_record, profile, part, false);
	g_array_append_vals(profile->nodes, part->nodes->data, part->nodes->len);
	g_array_append_vals(profile->profiled_steps, part->profiled_steps->data,
			    part->profiled_steps->len);
	ranges_tidy(profile->profiled_steps);
	for (unsigned i = 0; i < part->runs->len; i++) {
		run_join_sites(part->runs->pdata[i]);
		profile_add_run(profile, g_steal_pointer(&part->runs->pdata[i]));
	}
	g_ptr_array_set_size(part->runs, 0);
	g_hash_table_remove_all(part->run_by_key);
}

void profile_for_each_location(struct profile *profile,
			       void (*visit)(struct location *, const char *callee, void *data),
			       void (*visit_stack)(GArray *, const char *callee, void *data),
			       void *data)
{
	pointers_for_each(struct run, run, profile->runs) {
		pointers_for_each(struct call_site, site, run->sites) {
			visit(&site->location, site->name, data);
			if (site->stack)
				visit_stack(site->stack, site->name, data);
			if (site->previous.name)
				visit(&site->previous.location, site->previous.name, data);
			for (unsigned i = 0; site->callers && i < site->callers->len; i++)
				visit_stack(g_array_index(site->callers, struct caller, i).stack,
					    site->name, data);
		}
		for (unsigned i = 0; i < run->ranks->len; i++) {
			struct current_call *current = &run_rank(run, i)->current_call;

			if (current->name)
				visit(&current->location, current->name, data);
		}
		for (uint32_t i = 0; i < frames_count(&run->frames); i++) {
			struct frame *frame = frames_at(&run->frames, i);

			if (frame->locations)
				visit_stack(frame->locations, frame->name, data);
		}
	}
}

static int compare_runs(const void *a, const void *b)
{
	const struct run *first = *(struct run *const *)a;
	const struct run *second = *(struct run *const *)b;

	if (first->start_unix_s != second->start_unix_s)
		return ORDER(first->start_unix_s, second->start_unix_s);
	/* Within a second, ids count up with Slurm's steps. */
	if (first->id != second->id)
		return strverscmp(first->id, second->id);
	return ORDER(first->repeat, second->repeat) ?: ORDER(first->size, second->size);
}

static int compare_nodes(const void *a, const void *b)
{
	return strcmp(((const struct node_allocation *)a)->host,
		      ((const struct node_allocation *)b)->host);
}

/* Two components of a heterogeneous job may share a node. */
static void add_node(void *sum, const void *more)
{
	fields_merge(&node_allocation_record, sum, more, false);
}

void profile_sort(struct profile *profile)
{
	sort_and_sum(profile->nodes, compare_nodes, add_node);
	g_ptr_array_sort(profile->runs, compare_runs);
	for (unsigned i = 0; i < profile->runs->len; i++)
		run_sort(profile->runs->pdata[i]);
}

static double shortest_wall_s(const struct run *run)
{
	double shortest_s = G_MAXDOUBLE;

	for (unsigned i = 0; i < run->ranks->len; i++)
		shortest_s = MIN(shortest_s, rank_wall_s(run_rank(run, i)));
	return shortest_s;
}

void profile_find_mixed_runs(struct profile *profile)
{
	g_autoptr(GHashTable) latest = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	pointers_for_each(struct run, run, profile->runs) {
		char *key = g_strdup_printf("%u %s", run->size, run->id);
		struct run *earlier = g_hash_table_lookup(latest, key);

		/* Allow two seconds, since starts are whole seconds on the clocks of different
		 * nodes. */
		if (earlier && run->size > 1 &&
		    ((run->caveats & CAVEAT_MIXED_RANKS) ||
		     (double)(run->start_unix_s - earlier->start_unix_s) + 2 <
			     shortest_wall_s(earlier))) {
			earlier->caveats |= CAVEAT_MIXED_RANKS;
			run->caveats |= CAVEAT_MIXED_RANKS;
		}
		g_hash_table_replace(latest, key, run);
	}
}

void profile_find_unseen_suspension(struct profile *profile, double wall_s, double suspended_s)
{
	/* Slurm counts whole seconds, and gives the tasks two more before it stops them. The
	 * watcher misses up to 1% of a run. */
	double longest_s = wall_s - suspended_s + 3 + 0.02 * wall_s;

	pointers_for_each(struct run, run, profile->runs) {
		array_for_each(const struct rank, rank, run->ranks)
			if (rank_running_s(rank) > longest_s)
				run->caveats |= CAVEAT_UNSEEN_SUSPENSION;
	}
}

void profile_keep_step(struct profile *profile, const char *step)
{
	bool is_whole = true;

	g_hash_table_remove_all(profile->run_by_key);
	for (unsigned i = profile->runs->len; i-- > 0;) {
		const struct run *run = profile->runs->pdata[i];
		g_autoptr(GPtrArray) steps = run_steps(run);

		if (g_ptr_array_find(steps, step, NULL))
			is_whole &= run->ranks->len == run->size;
		else
			g_ptr_array_remove_index(profile->runs, i);
	}
	profile->step = step;
	profile->allocation = (struct allocation){0};
	if (profile->ending.step != step)
		profile->ending = (struct ending){0};
	profile->is_live = profile->has_excluded = profile->has_lost_preload = false;
	/* Nothing tells which step a damaged file or a lost node belongs to. But they cannot belong
	 * to a step whose runs have all their ranks. */
	if (is_whole) {
		profile->damaged_files = profile->ranks_in_init = 0;
		profile->init_s = 0;
		profile->has_lost_node = false;
	}
}

void profile_stop(struct profile *profile)
{
	profile->is_live = false;
	pointers_for_each(struct run, run, profile->runs) {
		for (unsigned i = 0; i < run->ranks->len; i++)
			run_rank(run, i)->is_running = false;
	}
}

bool profile_has_rank_zero(const struct profile *profile)
{
	pointers_for_each(const struct run, run, profile->runs) {
		for (unsigned i = 0; i < run->ranks->len; i++)
			if (run_rank(run, i)->rank == 0)
				return true;
	}
	return false;
}

enum profile_state profile_state(const struct profile *profile)
{
	bool is_partial =
		profile->damaged_files || profile->ranks_in_init || profile->has_lost_node;
	bool is_running = profile->is_live;

	for (unsigned i = 0; i < profile->runs->len; i++) {
		is_partial |= !run_is_complete(profile->runs->pdata[i]);
		is_running |= run_is_running(profile->runs->pdata[i]);
	}
	if (is_running)
		return PROFILE_RUNNING;
	if (is_partial)
		return PROFILE_PARTIAL;
	if (profile->runs->len)
		return PROFILE_COMPLETE;
	if (profile->has_lost_preload)
		return PROFILE_UNSEEN;
	return profile->has_excluded ? PROFILE_EXCLUDED : PROFILE_NO_MPI;
}

const char *profile_state_name(enum profile_state state)
{
	static const char *const names[] = {
		[PROFILE_COMPLETE] = "complete", [PROFILE_PARTIAL] = "partial",
		[PROFILE_RUNNING] = "running",	 [PROFILE_NO_MPI] = "nompi",
		[PROFILE_EXCLUDED] = "excluded", [PROFILE_UNSEEN] = "unseen",
	};

	return names[state];
}

const char *run_state_name(const struct run *run)
{
	if (run_is_running(run))
		return profile_state_name(PROFILE_RUNNING);
	return profile_state_name(run_is_complete(run) ? PROFILE_COMPLETE : PROFILE_PARTIAL);
}
