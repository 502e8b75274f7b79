#include "reporter/analysis/stall.h"

#include <math.h>

#define MIN_STALL_S 1.0
/* Nothing shows that one long call is moving data through shared memory or RDMA. But it moves no
 * more than a node's ranks have in memory, and at no less than this rate. */
#define SLOWEST_TRANSFER_BYTES_PER_S 500e6

double stall_of_run_s(const struct run *run)
{
	bool is_running = run_is_running(run);
	double stalled_s = INFINITY;

	if (run->ranks->len < run->size)
		return NAN;
	array_for_each(const struct rank, rank, run->ranks)
		if (is_running ? rank->is_running : !rank->finalized)
			stalled_s = MIN(stalled_s, rank->quiet_s);
	return stalled_s >= MIN_STALL_S && isfinite(stalled_s) ? stalled_s : 0;
}

static bool connects_runs(const struct profile *profile)
{
	pointers_for_each(const struct run, run, profile->runs)
		pointers_for_each(const struct call_site, site, run->sites)
			if (function_traits(site->name)->connects)
				return true;
	return false;
}

double stall_in_job_s(const struct profile *profile, const struct run *run)
{
	double stalled_s = stall_of_run_s(run);

	if (!(stalled_s > 0) || !connects_runs(profile))
		return stalled_s;
	pointers_for_each(const struct run, other, profile->runs)
		if (run_is_running(other))
			stalled_s = stall_of_run_s(other) > 0
					    ? MIN(stalled_s, stall_of_run_s(other))
					    : 0;
	return profile->ranks_in_init || profile->has_lost_node ? 0 : stalled_s;
}

const char *stall_reason_to_wait(const struct run *run, double stalled_s)
{
	double memory_bytes = 0;

	array_for_each(const struct rank, rank, run->ranks) {
		const struct current_call *call = &rank->current_call;

		if (rank->finalized && !rank->is_running)
			return "a rank has finished with MPI, and may be at work on something else";
		if (run->has_gpus && rank->is_running && !call->is_inside &&
		    !(call->name && function_class(call->name) == CALL_POLL &&
		      call->seconds < stalled_s / 2))
			return "a rank outside MPI may be waiting for its GPU";
		memory_bytes += (double)rank->usage.peak_memory_bytes;
	}
	if (stalled_s < memory_bytes / run_host_count(run) / SLOWEST_TRANSFER_BYTES_PER_S)
		return "the ranks have so much memory that one transfer could take this long";
	return NULL;
}

/* One rank on the path of a depth-first search, and how many of its peers have been tried. */
struct visit {
	const struct rank *rank;
	unsigned tried;
};

enum mark {
	MARK_NEW,
	MARK_ON_PATH,
	MARK_DONE
};

static const struct rank *next_awaited_rank(const struct run *run, struct visit *visit)
{
	const struct current_call *call = &visit->rank->current_call;
	const struct rank *found = NULL;

	while (!found && call->is_inside && call->waiting_for &&
	       visit->tried < call->waiting_for->len)
		found = run_find_rank(run, awaited_rank(call, visit->tried++));
	return found;
}

static GArray *path_from(const GArray *path, const struct rank *first)
{
	GArray *cycle = array_new(uint32_t);

	array_for_each(const struct visit, visit, path)
		if (cycle->len || visit->rank == first)
			g_array_append_val(cycle, visit->rank->rank);
	return cycle;
}

GArray *stall_find_cycle(const struct run *run)
{
	g_autoptr(GArray) mark_array = array_of_zeros(uint8_t, run->ranks->len);
	uint8_t *marks = (uint8_t *)mark_array->data;
	g_autoptr(GArray) path = array_new(struct visit);
	const struct rank *ranks = run_rank(run, 0);

	for (unsigned start = 0; start < run->ranks->len; start++) {
		if (marks[start] == MARK_NEW)
			g_array_append_vals(path, &(struct visit){&ranks[start], 0}, 1);
		while (path->len > 0) {
			struct visit *last = &g_array_index(path, struct visit, path->len - 1);
			const struct rank *next = next_awaited_rank(run, last);

			marks[last->rank - ranks] = next ? MARK_ON_PATH : MARK_DONE;
			if (!next)
				g_array_set_size(path, path->len - 1);
			else if (marks[next - ranks] == MARK_ON_PATH)
				return path_from(path, next);
			else if (marks[next - ranks] == MARK_NEW)
				g_array_append_vals(path, &(struct visit){next, 0}, 1);
		}
	}
	return NULL;
}
