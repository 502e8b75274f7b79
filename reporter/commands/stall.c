/* mpi-profile stall DIRECTORY [JOB PLUGSTACK-WORD...]
 *
 * The watcher of the node that has a run's rank 0 starts this, as the job's user, when the run's
 * ranks there have been quiet for long (pipeline/node/progress.h). It finds out whether those of
 * all other nodes have been too, as `top` would, and then tells the job or the site, or cancels the
 * run. It ends when the ranks here are no longer quiet.
 *
 * Without a JOB we are under `mpi-profile run`, and DIRECTORY has the files of all ranks. `run`
 * then prints what we append to the file stall-notice there, and ends its command if the file
 * stall-cancel appears. */
#include <math.h>
#include <signal.h>
#include <unistd.h>

#include "common/spool.h"
#include "reporter/analysis/stall.h"
#include "reporter/commands/command_line.h"
#include "reporter/commands/commands.h"
#include "reporter/commands/settings.h"
#include "reporter/pipeline/job/live.h"
#include "reporter/pipeline/job/merge_parts.h"
#include "reporter/pipeline/node/collect.h"
#include "reporter/pipeline/node/led_runs.h"
#include "reporter/pipeline/node/progress.h"
#include "reporter/render/text/top.h"
#include "reporter/slurm/client.h"
#include "reporter/slurm/installation.h"
#include "reporter/util/files.h"
#include "reporter/util/format.h"
#include "reporter/util/log.h"
#include "reporter/util/subprocess.h"

#define MAX_PAUSE_S 20.0

enum {
	PROGRAM_TIMEOUT_S = 60,
	HEAD_START_US =
		500000 /* for `run`, to end its command before that goes on to the next run */
};

struct checker {
	const char *directory;
	const char *job; /* NULL outside Slurm */
	uint32_t job_id;
	struct config config;
	struct live *live; /* NULL until it is needed */
	/* The job as it was at the last reading and at an earlier one. Both may be NULL. */
	struct profile *now, *before;
	bool keeps_before; /* for one more reading, since some watcher had not looked again yet */
	int64_t next_reading_us;
	bool has_complained;
};

/* Returns the time after which ACTION is due for RUN. Returns infinity if it is not wanted, or has
 * been done. */
static double due_s(const struct checker *checker, const struct led_run *run,
		    enum stall_action action)
{
	const struct rank_progress *progress = &run->head.usage.progress;
	double job_s = progress_job_stall_s(progress);

	if (progress->outcome.actions & action)
		return INFINITY;
	if (action == STALL_TELL_SITE)
		return checker->config.stall_program[0]
			       ? fmin(job_s, checker->config.stall_s ?: INFINITY)
			       : INFINITY;
	return action == STALL_TELL_JOB || progress->cancels ? job_s : INFINITY;
}

static double first_due_s(const struct checker *checker, const struct led_run *run)
{
	return fmin(due_s(checker, run, STALL_TELL_SITE),
		    fmin(due_s(checker, run, STALL_TELL_JOB), due_s(checker, run, STALL_CANCEL)));
}

static void tell_job(const struct checker *checker, const struct led_run *run, const char *text)
{
	if (!checker->job)
		files_append(checker->directory, SPOOL_STALL_NOTICE_NAME, text, true, NULL);
	else if (!led_run_tell_task(run, checker->directory, text))
		log_note("job %s: cannot write the notice of a stall to its standard error",
			 checker->job);
}

static void tell_site(const struct checker *checker, const char *text)
{
	g_auto(GStrv) environment =
		g_environ_setenv(g_get_environ(), "PATH", "/usr/bin:/bin", true);
	struct subprocess program = {checker->config.stall_program,
				     (const char *[]){checker->job, text, NULL}, environment,
				     .timeout_s = PROGRAM_TIMEOUT_S, .has_own_session = true};
	g_autoptr(GError) failure = NULL;

	if (!subprocess_start_silent(&program, NULL, &failure))
		log_note("job %s: cannot run StallProgram: %s", checker->job, failure->message);
}

static bool step_has_other_run(const struct profile *profile, const struct run *run,
			       const char *step)
{
	pointers_for_each(const struct run, other, profile->runs) {
		g_autoptr(GPtrArray) steps = run_steps(other);

		if (other != run && run_is_running(other) && g_ptr_array_find(steps, step, NULL))
			return true;
	}
	return false;
}

/* The batch script goes on, and so does a step that has another run. Their launchers end the rest
 * of the run once its ranks here are gone. */
static void cancel_steps(const struct checker *checker, const struct run *run)
{
	g_autofree char *job_dir = g_path_get_dirname(checker->directory);
	g_autoptr(GPtrArray) steps = run_steps(run);

	pointers_for_each(const char, step, steps) {
		/* In a heterogeneous job, this is the id of the component that we are in. */
		g_autofree char *id = g_strconcat(strrchr(job_dir, '.') + 1, ".", step, NULL);

		if (g_ascii_isdigit(step[0]) && !step_has_other_run(checker->now, run, step))
			g_strfreev(client_ask((const char *[]){"scancel", id, NULL}));
	}
}

static void cancel(struct checker *checker, const struct led_run *led, const struct run *run)
{
	g_clear_pointer(&checker->live, live_close);
	if (checker->job)
		cancel_steps(checker, run);
	else if (files_append(checker->directory, SPOOL_STALL_CANCEL_NAME, "", true, NULL))
		g_usleep(HEAD_START_US);
	led_run_kill_ranks(led);
}

static char *notice_of(unsigned actions, double stalled_s, const char *reason_to_wait,
		       const char *diagnosis)
{
	g_autofree char *time = format_seconds(stalled_s);

	return g_strdup_printf("mpi-profile: stall: no rank has made progress for %s%s%s.\n%s",
			       time,
			       actions & STALL_CANCEL ? ", so the run is being cancelled"
			       : reason_to_wait	      ? ". The run is not cancelled yet, since "
						      : "",
			       reason_to_wait ? reason_to_wait : "", diagnosis);
}

static void act(struct checker *checker, struct led_run *led, const struct run *run,
		double stalled_s)
{
	g_autofree char *diagnosis = NULL;
	g_autofree char *notice = NULL;
	const char *reason_to_wait = NULL;
	unsigned actions = 0;

	for (unsigned action = STALL_TELL_JOB; action <= STALL_CANCEL; action <<= 1)
		actions |= stalled_s >= due_s(checker, led, action) ? action : 0;
	if (actions & STALL_CANCEL)
		reason_to_wait = stall_reason_to_wait(run, stalled_s);
	if (reason_to_wait)
		actions &= ~STALL_CANCEL;
	if (!actions || !led_run_note_actions(led, actions, stalled_s))
		return;
	diagnosis = top_render_diagnosis(checker->now, run);
	notice = notice_of(actions, stalled_s, reason_to_wait, diagnosis);
	if (actions & (STALL_TELL_JOB | STALL_CANCEL))
		tell_job(checker, led, notice);
	if (actions & STALL_TELL_SITE)
		tell_site(checker, notice);
	if (actions & STALL_CANCEL)
		cancel(checker, led, run);
}

static const struct run *find_run(const struct profile *profile, const struct led_run *led)
{
	for (unsigned i = 0; profile && i < profile->runs->len; i++) {
		const struct run *run = profile->runs->pdata[i];

		if (run->size == led->head.header.size &&
		    strcmp(run->id, led->head.header.run_id) == 0 && run_is_running(run))
			return run;
	}
	return NULL;
}

/* A node whose watcher has died would go on saying that its ranks are quiet. */
static bool all_have_stayed_quiet(const struct run *run, const struct run *earlier)
{
	if (!earlier || earlier->ranks->len != run->ranks->len)
		return false;
	for (unsigned i = 0; i < run->ranks->len; i++)
		if (run_rank(run, i)->is_running &&
		    run_rank(run, i)->quiet_s <= run_rank(earlier, i)->quiet_s)
			return false;
	return true;
}

/* Returns how long the next reading can wait as far as this run goes. */
static double judge(struct checker *checker, struct led_run *led)
{
	const struct run *run = find_run(checker->now, led);
	double stalled_s = run ? fmax(stall_in_job_s(checker->now, run), 0) : 0;
	double time_s = first_due_s(checker, led);

	if (stalled_s < time_s)
		return (time_s - stalled_s) / 2;
	if (!all_have_stayed_quiet(run, find_run(checker->before, led)))
		return 0;
	act(checker, led, run, stalled_s);
	return time_s / 2;
}

static struct profile *read_job(struct checker *checker, GError **error)
{
	struct profile *profile;

	if (!checker->job) {
		profile = collect_unpacked(checker->directory, error);
		if (profile)
			merge_complete_alone(profile, NULL);
		return profile;
	}
	if (!checker->live)
		checker->live =
			live_open(&checker->config, installation_setting("ClusterName") ?: "",
				  checker->job_id, error);
	profile = checker->live ? live_read(checker->live, false, error) : NULL;
	if (!profile)
		g_clear_pointer(&checker->live, live_close);
	return profile;
}

static void complain_once(struct checker *checker, const struct led_run *run, const GError *failure)
{
	g_autofree char *reason = format_printable(failure->message);
	g_autofree char *text = g_strdup_printf(
		"mpi-profile: cannot tell whether the run has stalled: %s\n", reason);

	if (!checker->has_complained && run->head.usage.progress.stall_ms)
		tell_job(checker, run, text);
	checker->has_complained = true;
}

/* Reads the job, and judges those of the RUNS for which something is due. */
static void check(struct checker *checker, const GPtrArray *runs)
{
	g_autoptr(GError) failure = NULL;
	double wait_s = INFINITY;

	profile_free(checker->keeps_before ? checker->now : checker->before);
	if (!checker->keeps_before)
		checker->before = checker->now;
	checker->now = read_job(checker, &failure);
	pointers_for_each(struct led_run, run, runs) {
		if (failure)
			complain_once(checker, run, failure);
		wait_s = fmin(wait_s, failure ? first_due_s(checker, run) : judge(checker, run));
	}
	checker->keeps_before = wait_s == 0 && checker->before && !checker->keeps_before;
	checker->next_reading_us = g_get_monotonic_time() + (int64_t)(wait_s * G_USEC_PER_SEC);
}

/* Returns false if no run here is quiet any more. */
static bool take_turn(struct checker *checker)
{
	g_autoptr(GPtrArray) runs = led_runs_find_quiet(checker->directory);
	double pause_s = MAX_PAUSE_S;

	if (runs->len == 0)
		return false;
	for (unsigned i = runs->len; i-- > 0;) {
		const struct led_run *run = runs->pdata[i];
		double time_s = progress_job_stall_s(&run->head.usage.progress);

		pause_s = fmin(pause_s, fmax(fmin(time_s, first_due_s(checker, run)), 1) /
						LOOKS_PER_STALL_TIME);
		if (run->quiet_s < first_due_s(checker, run))
			g_ptr_array_remove_index(runs, i);
	}
	if (runs->len == 0)
		g_clear_pointer(&checker->live, live_close);
	else if (g_get_monotonic_time() >= checker->next_reading_us)
		check(checker, runs);
	g_usleep((gulong)(pause_s * G_USEC_PER_SEC));
	return true;
}

int command_stall(char **arguments, GError **error)
{
	struct checker checker = {.directory = arguments[1], .job = arguments[2]};
	sigset_t none;

	/* The watcher has them all blocked. */
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	signal(SIGPIPE, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);
	log_detach();
	if (checker.job && !command_line_parse_id(checker.job, &checker.job_id, error))
		return STATUS_ERROR;
	if (checker.job)
		settings_load_file(&checker.config, arguments + 3, NULL);
	if (checker.config.slurm_bin_dir[0])
		installation_prefer_bin_dir(checker.config.slurm_bin_dir);
	while (take_turn(&checker))
		;
	g_clear_pointer(&checker.live, live_close);
	profile_free(checker.now);
	profile_free(checker.before);
	return STATUS_SUCCESS;
}
