#include "reporter/model/allocation.h"

#include <sys/wait.h>

#include "reporter/model/profile.h"
#include "reporter/util/intern.h"
#include "reporter/util/ranges.h"

struct ending ending_of(const char *state, uint32_t wait_status)
{
	return (struct ending){intern_text(state),
			       .exit_code = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 0,
			       .signal = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0};
}

static const char *step_name(const struct slurm_record *step)
{
	g_autofree char *number = g_strdup_printf("%u", step->step);

	return g_intern_string(number);
}

/* Returns the set of the names of the steps that had a rank. */
static GHashTable *steps_with_ranks(const struct profile *profile)
{
	GHashTable *names = g_hash_table_new(NULL, NULL);

	pointers_for_each(const struct run, run, profile->runs) {
		array_for_each(const struct rank, rank, run->ranks)
			g_hash_table_add(names, (void *)rank->step);
	}
	return names;
}

static void add_component(struct allocation *allocation, const struct slurm_record *component)
{
	if (!allocation->cpus || component->start_unix_s < allocation->start_unix_s)
		allocation->start_unix_s = component->start_unix_s;
	allocation->cpus += component->cpus;
	allocation->nodes += component->nodes;
	allocation->elapsed_s = MAX(allocation->elapsed_s, component->elapsed_s);
	allocation->core_s += component->core_s;
}

static void add_step_without_ranks(struct profile *profile, const struct slurm_record *step)
{
	struct allocation *allocation = &profile->allocation;

	if (!ranges_contain(profile->profiled_steps, step->step)) {
		allocation->unprofiled_core_s += step->core_s;
	} else if (step->elapsed_s > allocation->other_step_s) {
		allocation->other_step = step_name(step);
		allocation->other_step_name = intern_text(step->name);
		allocation->other_step_s = step->elapsed_s;
	}
}

/* A script often goes on after a step has failed, and then ends well or with a code of its own. If
 * Slurm has ended the job, the steps have only been killed. */
static bool step_says_more(const struct ending *job, const struct slurm_record *step)
{
	return (strcmp(job->state, "COMPLETED") == 0 || strcmp(job->state, "FAILED") == 0) &&
	       step->wait_status != 0;
}

void allocation_apply(struct profile *profile, const GArray *records)
{
	const struct slurm_record *first = (const struct slurm_record *)records->data;
	g_autoptr(GHashTable) with_ranks = steps_with_ranks(profile);
	struct ending of_job;

	if (records->len == 0 || first->is_step)
		return;
	profile->allocation = (struct allocation){0};
	profile->ending = of_job = ending_of(first->state, first->wait_status);
	array_for_each(const struct slurm_record, record, records) {
		profile->allocation.steps_cpu_s += record->cpu_s;
		if (!record->is_step) {
			add_component(&profile->allocation, record);
		} else if (!record->is_numbered) {
			continue;
		} else if (!g_hash_table_contains(with_ranks, step_name(record))) {
			add_step_without_ranks(profile, record);
		} else if (!profile->ending.step && step_says_more(&of_job, record)) {
			profile->ending = ending_of(record->state, record->wait_status);
			profile->ending.step = step_name(record);
		}
	}
	profile->ending.time_limit_s = first->time_limit_s;
}
