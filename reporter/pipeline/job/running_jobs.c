#include "reporter/pipeline/job/running_jobs.h"

#include <sys/mman.h>
#include <unistd.h>

#include "reporter/analysis/efficiency.h"
#include "reporter/analysis/stall.h"
#include "reporter/pipeline/job/live.h"
#include "reporter/slurm/client.h"
#include "reporter/util/child.h"
#include "reporter/util/error.h"
#include "reporter/util/intern.h"
#include "reporter/util/workers.h"

enum {
	TIMEOUT_S = 60 /* for one job */
};

enum glance_result {
	GLANCE_UNREACHABLE, /* what an untouched struct glance says */
	GLANCE_UNPROFILED,
	GLANCE_BETWEEN_RUNS,
	GLANCE_RUNNING,
};

/* What the child has found in a job. */
struct glance {
	uint32_t result;
	double mpi_share, stalled_s;
	char program[64];
};

/* A job with all its components. */
struct target {
	struct running_job row;
	uint32_t id, uid;
	GArray *components; /* of struct job_component */
};

struct survey {
	const struct config *config;
	const char *cluster;
	GArray *targets;
	struct glance *glances; /* one for each target, in memory that the workers share with us */
	const struct target *target; /* in a worker: its own */
};

static struct glance glance_at(const struct profile *profile)
{
	struct glance glance = {GLANCE_BETWEEN_RUNS, .stalled_s = NAN};
	double elapsed_s = 0, mpi_s = 0, most_s = -1;

	pointers_for_each(const struct run, run, profile->runs) {
		struct time_sums sums = time_sums_of_run(run);

		if (!run_is_running(run))
			continue;
		glance.result = GLANCE_RUNNING;
		glance.stalled_s = fmax(glance.stalled_s, stall_in_job_s(profile, run));
		if (sums.elapsed_s > most_s)
			g_strlcpy(glance.program, run->program, sizeof(glance.program));
		most_s = MAX(most_s, sums.elapsed_s);
		elapsed_s += sums.elapsed_s;
		mpi_s += sums.mpi_s;
	}
	glance.mpi_share = mpi_s / elapsed_s;
	return glance;
}

static bool look_as_user(const void *data, GString *reply, GError **error)
{
	const struct survey *survey = data;
	g_autoptr(GError) failure = NULL;
	g_autoptr(live_t) live =
		live_open_components(survey->config, survey->cluster, survey->target->id,
				     survey->target->components, &failure);
	g_autoptr(profile_t) profile = live ? live_read(live, false, &failure) : NULL;
	struct glance glance = {.result = error_is(failure, REPORTER_ERROR_NO_PROFILE)
						  ? GLANCE_UNPROFILED
						  : GLANCE_UNREACHABLE};

	if (profile)
		glance = glance_at(profile);
	g_string_append_len(reply, (const char *)&glance, sizeof(glance));
	return true;
}

static int work(uint32_t index, void *data)
{
	struct survey *survey = data;
	g_autoptr(GString) reply = NULL;
	struct user user;

	survey->target = &g_array_index(survey->targets, struct target, index);
	user = user_of(survey->target->uid);
	/* No user's process may have the other jobs' results in its memory. */
	if (madvise(survey->glances, survey->targets->len * sizeof(struct glance), MADV_DONTFORK) <
	    0)
		return 1;
	if (user.uid != geteuid())
		user_clear_environment();
	reply = child_call(&user, TIMEOUT_S, look_as_user, survey, NULL);
	if (reply && reply->len == sizeof(struct glance))
		memcpy(&survey->glances[index], reply->str, reply->len);
	return 0;
}

static void note_end(uint32_t index, int status, void *data)
{
	struct survey *survey = data;
	struct running_job *row = &g_array_index(survey->targets, struct target, index).row;
	struct glance glance = survey->glances[index];

	if (glance.result != GLANCE_RUNNING) {
		row->state = glance.result == GLANCE_UNPROFILED	    ? "unprofiled"
			     : glance.result == GLANCE_BETWEEN_RUNS ? "between_runs"
								    : "unreachable";
		return;
	}
	glance.program[sizeof(glance.program) - 1] = '\0';
	row->program = intern_text(glance.program);
	row->mpi_share = glance.mpi_share >= 0 ? MIN(glance.mpi_share, 1) : NAN;
	row->stalled_s =
		glance.stalled_s >= 0 && glance.stalled_s < G_MAXINT32 ? glance.stalled_s : NAN;
	row->state = row->stalled_s > 0 ? "stalled" : "running";
}

static int by_job_and_component(const void *a, const void *b)
{
	const struct job_component *first = a;
	const struct job_component *second = b;

	return ORDER(first->leader_id, second->leader_id) ?: ORDER(first->offset, second->offset);
}

static int largest_first(const void *a, const void *b)
{
	return ORDER(((const struct target *)b)->row.cpus, ((const struct target *)a)->row.cpus);
}

static void target_clear(void *target)
{
	g_array_unref(((struct target *)target)->components);
}

static GArray *list_targets(uint32_t only_id)
{
	g_autoptr(GArray) active = client_active_jobs(geteuid() == 0);
	GArray *targets = array_new(struct target);
	struct target *last = NULL;

	g_array_set_clear_func(targets, target_clear);
	g_array_sort(active, by_job_and_component);
	array_for_each(const struct active_component, job, active) {
		if (only_id && job->component.leader_id != only_id)
			continue;
		if (!last || last->id != job->component.leader_id) {
			struct running_job row = {job->id,
						  job->user,
						  .elapsed_s = job->elapsed_s,
						  .state = job->is_suspended ? "suspended" : NULL,
						  .mpi_share = NAN,
						  .stalled_s = NAN};

			g_array_append_vals(targets,
					    &(struct target){row, job->component.leader_id,
							     job->uid,
							     array_new(struct job_component)},
					    1);
			last = &g_array_index(targets, struct target, targets->len - 1);
		}
		last->row.cpus += job->cpus;
		last->row.nodes += job->component.node_count;
		g_array_append_vals(last->components, &job->component, 1);
	}
	g_array_sort(targets, largest_first);
	return targets;
}

GArray *running_jobs_read(const struct config *config, const char *cluster, uint32_t only_id,
			  unsigned max_looks)
{
	g_autoptr(GArray) targets = list_targets(only_id);
	g_autoptr(GArray) indexes = array_new(uint32_t);
	size_t size_bytes = targets->len * sizeof(struct glance);
	struct survey survey = {config, cluster, targets,
				.glances = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE,
						MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
	GArray *rows = array_new(struct running_job);

	for (uint32_t i = 0; i < targets->len; i++) {
		struct running_job *row = &g_array_index(targets, struct target, i).row;

		if (!row->state && indexes->len < max_looks)
			g_array_append_val(indexes, i);
		row->state = row->state ? row->state : "skipped";
	}
	if (survey.glances != MAP_FAILED) {
		workers_run(&(struct workers){work, note_end, .data = &survey}, indexes);
		munmap(survey.glances, size_bytes);
	}
	array_for_each(const struct target, target, targets)
		g_array_append_vals(rows, &target->row, 1);
	return rows;
}
