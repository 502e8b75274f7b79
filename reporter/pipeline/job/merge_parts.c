#include "reporter/pipeline/job/merge_parts.h"

#include "reporter/analysis/trace/trace_waiting.h"
#include "reporter/analysis/waiting/waiting.h"
#include "reporter/model/callers.h"
#include "reporter/model/hot_spots.h"
#include "reporter/store/profile_file.h"
#include "reporter/util/error.h"
#include "reporter/util/intern.h"
#include "reporter/util/log.h"

static void resolve(struct profile *profile, struct symbols *symbols)
{
	symbols_resolve(symbols, profile);
	pointers_for_each(struct run, run, profile->runs)
		if (run->stacks)
			hot_spots_find(run->stacks, &run->frames);
}

static void limit_stacks(struct profile *profile)
{
	pointers_for_each(struct run, run, profile->runs)
		if (run->stacks)
			stacks_limit(run->stacks, &run->frames, STACKS_MAX_BRANCHES,
				     STACKS_MAX_LEAVES);
}

void merge_complete(struct profile *profile, struct symbols *symbols)
{
	resolve(profile, symbols);
	limit_stacks(profile);
	for (unsigned i = 0; i < profile->runs->len; i++)
		run_join_sites(profile->runs->pdata[i]);
	profile_sort(profile);
	profile_find_mixed_runs(profile);
	pointers_for_each(struct run, run, profile->runs) {
		if (run->size > MAX_RANKS_WITH_STATS)
			run_drop_per_rank(run);
		array_for_each(struct rank, rank, run->ranks)
			rank->pid = 0;
		current_calls_resolve_waits(run);
		if (run->trace)
			trace_waiting_estimate(run);
		else
			waiting_estimate(run, NULL);
		matrix_condense(run, MATRIX_MAX_LINKS);
		pointers_for_each(struct call_site, site, run->sites)
			callers_finish(site);
	}
}

void merge_part(struct profile *profile, struct symbols *symbols, struct profile *part)
{
	if (!part) {
		profile->damaged_files++;
		return;
	}
	/* Symbols are resolved now, so that the addresses of one line are joined while the part
	 * still has its per-rank statistics. */
	resolve(part, symbols);
	profile_merge(profile, part);
	limit_stacks(profile);
}

static bool merge_stored_part(struct profile *profile, struct symbols *symbols,
			      const struct stored_job *job, const char *name,
			      enum unreadable_part policy, GError **error)
{
	g_autofree char *path = store_path(job, name);
	g_autoptr(GError) failure = NULL;
	g_autoptr(profile_t) part = profile_file_load(path, job->uid, &failure);

	if (failure && !error_is(failure, REPORTER_ERROR_DAMAGED)) {
		if (policy == UNREADABLE_PART_FAILS) {
			g_propagate_error(error, g_steal_pointer(&failure));
			return false;
		}
		log_note("leaving out a part for now: %s", failure->message);
	}
	merge_part(profile, symbols, part);
	return true;
}

struct profile *merge_attempt(const struct stored_job *job, const struct attempt *attempt,
			      enum unreadable_part policy, GError **error)
{
	g_autoptr(symbols_t) symbols = symbols_new(NULL);
	g_autoptr(profile_t) profile = profile_new();

	profile->cluster = intern_text(job->cluster);
	profile->job_id = job->id;
	/* The parts with a rank 0 go first. They hold the resolved symbols of a program that may be
	 * gone by now. */
	for (int lead = 1; lead >= 0; lead--) {
		array_for_each(const struct part, part, attempt->parts)
			if (part->is_lead == lead &&
			    !merge_stored_part(profile, symbols, job, part->name, policy, error))
				return NULL;
	}
	merge_complete(profile, symbols);
	return g_steal_pointer(&profile);
}

void merge_complete_alone(struct profile *profile, char *const extra_paths[])
{
	g_autoptr(symbols_t) symbols = symbols_new(extra_paths);

	merge_complete(profile, symbols);
}
