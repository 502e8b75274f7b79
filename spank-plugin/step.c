/* The plugin in slurmstepd and in the step's tasks, which SPANK calls the remote context. */
#include <slurm/slurm.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/config.h"
#include "common/detach.h"
#include "common/task_env.h"
#include "common/watcher.h"
#include "spank-plugin/container.h"
#include "spank-plugin/handlers.h"
#include "spank-plugin/job_env.h"
#include "spank-plugin/launch.h"
#include "spank-plugin/policy.h"
#include "spank-plugin/request.h"
#include "spank-plugin/spool.h"
#include "spank-plugin/step_events.h"

/* step_prepare() fills this in, and each task inherits a copy through fork(). */
static struct {
	uint32_t job_id;
	uint32_t step_id;
	struct request request;
	struct config config;
	char ranks_dir[PATH_MAX];
	bool is_profiled;
	struct watcher watcher; /* its directory is NULL if the step has no watcher */
	struct cgroup_exits exits;
	int lock_fd;
	struct error_text error; /* why the step is not profiled, if it should have been */
} step = {.lock_fd = -1};

/* Without a watcher, the times of ranks that are killed are lower bounds. */
static void start_watcher(uid_t uid, gid_t gid, uint32_t leader_id, int argc, char *argv[])
{
	static char leader[16];
	const char *first_words[] = {leader};
	struct error_text error;

	if (cgroup_find_exits(&step.exits, &error) < 0) {
		slurm_info("mpi-profile: job %u runs without a watcher: %s", step.job_id,
			   error.text);
		return;
	}
	snprintf(leader, sizeof(leader), "%u", leader_id);
	step.watcher = (struct watcher){step.config.reporter,
					launch_environment(),
					step.ranks_dir,
					uid,
					gid,
					.exits = &step.exits,
					.job_words = detach_arguments(first_words, 1, argc, argv)};
	watcher_start(&step.watcher);
}

static void save_groups(spank_t spank)
{
	gid_t *groups = NULL;
	int count = 0;

	if (spank_get_item(spank, S_JOB_SUPPLEMENTARY_GIDS, &groups, &count) == ESPANK_SUCCESS &&
	    count > 0)
		spool_save_groups(step.ranks_dir, groups, (size_t)count);
}

static int prepare_profiling(spank_t spank, int argc, char *argv[])
{
	uint32_t leader_id = policy_leader_id(spank, step.job_id);
	uid_t uid;
	gid_t gid;

	if (spank_get_item(spank, S_JOB_UID, &uid) || spank_get_item(spank, S_JOB_GID, &gid))
		return error_printf(&step.error, "Slurm does not say whose job this is");
	if (config_require_store(&step.config, &step.error) < 0 ||
	    task_env_check_library(step.config.library, &step.error) < 0)
		return -1;
	/* Without the reporter, nothing would ever empty the spool. */
	if (access(step.config.reporter, X_OK) < 0)
		return error_printf(&step.error, "cannot run %s: %m", step.config.reporter);
	if (spool_prepare(step.ranks_dir, step.config.spool_dir, step.job_id, uid, gid,
			  &step.error) < 0)
		return -1;
	step.lock_fd = spool_lock_job(step.ranks_dir);
	save_groups(spank);
	step_events_note_start(spank, step.ranks_dir);
	if (leader_id != step.job_id)
		spool_save_leader(step.ranks_dir, leader_id);
	start_watcher(uid, gid, leader_id, argc, argv);
	return 0;
}

/* Returns whether `mpi-profile run` has started this step. The plugin then leaves the step alone:
 * any rank that wrote to the spool would be missing from that command's report. */
static bool is_under_run_command(spank_t spank)
{
	return step.step_id != SLURM_BATCH_SCRIPT && step.request.mode != MODE_NO_PROFILE &&
	       job_env_get(spank, TASK_ENV_WATCHER);
}

static bool is_wanted(spank_t spank)
{
	if (step.request.mode == MODE_NONE)
		return policy_selects(&step.config, spank);
	return step.request.mode == MODE_PROFILE;
}

void step_prepare(spank_t spank, int argc, char *argv[])
{
	if (spank_get_item(spank, S_JOB_ID, &step.job_id) ||
	    spank_get_item(spank, S_JOB_STEPID, &step.step_id) || step.step_id == SLURM_EXTERN_CONT)
		return;
	step.request = request_of_step(spank);
	if (step.request.mode == MODE_NO_PROFILE || is_under_run_command(spank))
		return;
	if (config_load(&step.config, NULL, argc, argv, &step.error) == 0 && is_wanted(spank))
		step.is_profiled = prepare_profiling(spank, argc, argv) == 0;
	job_options_deny(step.request.options, step.config.denied_options,
			 step.request.denied_options);
	if (step.error.text[0])
		slurm_error("mpi-profile: job %u runs unprofiled: %s", step.job_id,
			    step.error.text);
}

/* Sets a variable of a profiled task. Unsets it if VALUE is empty or the task is not profiled. */
static void set_variable(spank_t spank, const char *name, const char *value)
{
	if (step.is_profiled && value[0])
		spank_setenv(spank, name, value, 1);
	else
		spank_unsetenv(spank, name);
}

/* A task that is not profiled needs this too: it may have inherited the library and its variables
 * from the step or job that started it. */
static void set_environment(spank_t spank)
{
	const char *preload;
	char *new_preload;

	set_variable(spank, TASK_ENV_SPOOL, step.ranks_dir);
	set_variable(spank, TASK_ENV_OPTIONS, step.request.options);
	set_variable(spank, TASK_ENV_BY_DEFAULT, step.request.mode == MODE_NONE ? "1" : "");
	set_variable(spank, TASK_ENV_EXCLUDED, step.config.excluded_programs);
	set_variable(spank, TASK_ENV_DENIED, step.config.denied_options);
	set_variable(spank, TASK_ENV_NO_COMMANDS, step.config.records_commands ? "" : "1");
	spank_unsetenv(spank, TASK_ENV_WATCHER);
	preload = job_env_get(spank, "LD_PRELOAD");
	if (!step.is_profiled && !(preload && strstr(preload, TASK_ENV_LIBRARY_NAME)))
		return;
	new_preload = task_env_preload(preload, step.is_profiled ? step.config.library : NULL);
	if (!new_preload)
		return;
	if (new_preload[0])
		spank_setenv(spank, "LD_PRELOAD", new_preload, 1);
	else
		spank_unsetenv(spank, "LD_PRELOAD");
	free(new_preload);
}

/* Returns whether this task is to print the job's one notice about profiling. If sbatch or salloc
 * asked for the profile, the notice comes from the batch step or from salloc. Otherwise it comes
 * from task 0 of the first step that asked. */
static bool claim_notice(spank_t spank)
{
	/* Unlike SPANK's task id, this is unique across the components of a heterogeneous step. */
	const char *task = job_env_get(spank, "SLURM_PROCID");

	if (step.request.mode != MODE_PROFILE)
		return false;
	if (step.step_id != SLURM_BATCH_SCRIPT &&
	    (step.request.from_allocator || !task || strcmp(task, "0") != 0))
		return false;
	return !step.is_profiled || spool_claim_notice(step.ranks_dir);
}

/* A job on several nodes gets a summary even without MPI, as an administrator may want to ask why
 * it holds them. */
static bool spans_nodes(spank_t spank)
{
	return policy_node_count(spank) > 1 || job_env_get(spank, "SLURM_HET_SIZE");
}

/* An excluded program that srun starts does not even load the library. If a script or mpirun
 * starts the program, the library is loaded, finds the name in its own list, and records nothing.
 */
static bool is_excluded(spank_t spank)
{
	if (step.step_id == SLURM_BATCH_SCRIPT || !policy_excludes_step(&step.config, spank))
		return false;
	spool_mark_excluded(step.ranks_dir);
	error_printf(&step.error, "the site has its program in ExcludePrograms");
	return true;
}

/* If the task cannot read the library, each of its execs prints a loader error. step_prepare() has
 * checked as root, but the user may lack permission, and another plugin may have put the task in a
 * container, or be about to. */
static bool task_can_be_profiled(void)
{
	if (container_is_pending())
		error_printf(&step.error, "plugstack.conf must list pyxis before the profiler");
	else if (task_env_check_library(step.config.library, &step.error) < 0)
		return false;
	else if (access(step.ranks_dir, W_OK) < 0)
		error_printf(&step.error, "cannot write to %s: %m", step.ranks_dir);
	else
		return true;
	return false;
}

void step_start_task(spank_t spank)
{
	char job_id[16];
	bool prints_notice;

	if (is_under_run_command(spank))
		return;
	step.is_profiled = step.is_profiled && task_can_be_profiled();
	if (step.is_profiled && (step.request.mode == MODE_PROFILE || spans_nodes(spank)))
		spool_ask_for_summary(step.ranks_dir);
	if (step.is_profiled && step.step_id == SLURM_BATCH_SCRIPT &&
	    strstr(step.request.options, JOB_OPTION_REPORT))
		spool_ask_for_report(step.ranks_dir);
	prints_notice = claim_notice(spank);
	step.is_profiled = step.is_profiled && !is_excluded(spank);
	set_environment(spank);
	if (!prints_notice)
		return;
	snprintf(job_id, sizeof(job_id), "%u", step.job_id);
	if (step.is_profiled)
		request_acknowledge(&step.request, job_id);
	else
		dprintf(STDERR_FILENO, "mpi-profile: job %s runs unprofiled: %s\n", job_id,
			step.error.text);
}

void step_end_task(spank_t spank)
{
	if (step.is_profiled)
		step_events_note_task_exit(spank, step.ranks_dir);
}

void step_exit(void)
{
	/* If a step takes a few milliseconds longer to end, slurmd delays the epilog by 20 ms. So a
	 * watcher that has no rank files to look at is killed, and not waited for. */
	if (step.watcher.directory && spool_may_have_ranks(step.ranks_dir))
		watcher_stop(&step.watcher);
	else if (step.watcher.directory)
		detach_kill(step.watcher.process);
	if (step.lock_fd >= 0)
		close(step.lock_fd);
}
