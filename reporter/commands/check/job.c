/* `check --job`: follows one job from srun to its summary in accounting. */
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "common/task_env.h"
#include "reporter/codec/summary_writer.h"
#include "reporter/commands/check/checks.h"
#include "reporter/commands/job_lookup.h"
#include "reporter/pipeline/job/store_scan.h"
#include "reporter/util/subprocess.h"

#define ACKNOWLEDGEMENT "mpi-profile show "

enum {
	SUMMARY_TIMEOUT_S = 30,
	/* This is how long srun may take to end after its task, measured by two clocks that may
	 * differ by 5 s. */
	MAX_ENDING_S = 20,
	/* This is how long the job may take to leave its nodes. Slurm drains them after
	 * UnkillableStepTimeout, 60 s by default. */
	COMPLETION_TIMEOUT_S = 150,
};

/* We have no MPI program, so the default job only tests what a rank would need: that the library is
 * loaded, and that the spool is writable. It prints the time at which it ends. */
static const char script[] =
	"grep -q /" TASK_ENV_LIBRARY_NAME " /proc/$$/maps || { "
	"echo the library is not loaded: a TaskProlog may have replaced LD_PRELOAD >&2; exit 1; }; "
	"echo >\"$" TASK_ENV_SPOOL "/probe\" && date +ended:%s";

struct test_job {
	char *id; /* NULL unless it was profiled */
	bool has_succeeded;
	char *messages;	  /* what srun has printed on standard error */
	int64_t ending_s; /* from the task's end to srun's; 0 if unknown */
};

/* Returns srun's option for a free node of LIST, and names its partition unless PLACEMENT has one.
 */
static char *choose_node(const char *list, struct placement *placement)
{
	g_auto(GStrv) lines = check_list_nodes(NULL, list);

	for (char **line = lines; *line; line++) {
		g_auto(GStrv) fields = g_strsplit(*line, " ", 3);

		if (g_strv_length(fields) != 3 || !name_list_has(CHECK_FREE_STATES, fields[2]) ||
		    (placement->partition && strcmp(placement->partition, fields[1]) != 0))
			continue;
		placement->partition = g_intern_string(fields[1]);
		return g_strconcat("--nodelist=", fields[0], NULL);
	}
	return g_strconcat("--nodelist=", list, NULL);
}

static struct test_job run_job(struct placement placement, const char *list, char **command)
{
	const char *const shell[] = {"--mpi=none", "--chdir=/", "/bin/sh", "-c", script, NULL};
	g_autofree char *node = list && !*command ? choose_node(list, &placement) : NULL;
	const char *const options[] = {"--mpi-profile", "--immediate=60", node, NULL};
	g_autofree const char **words =
		subprocess_join(options, *command ? (const char *const *)command : shell);
	g_autofree char *output = NULL;
	struct test_job job = {0};
	const char *found;

	job.has_succeeded = check_srun(&placement, words, &output, &job.messages);
	found = *command ? NULL : strstr(output, "ended:");
	if (found)
		job.ending_s = time(NULL) - g_ascii_strtoll(found + strlen("ended:"), NULL, 10);
	found = strstr(job.messages, ACKNOWLEDGEMENT);
	if (found) {
		found += strlen(ACKNOWLEDGEMENT);
		job.id = g_strndup(found, strspn(found, "0123456789"));
	}
	return job;
}

/* Returns a line "NODE: REASON" for each of the job's nodes that takes no more jobs. */
static char **ask_for_drained_nodes(const char *id)
{
	g_auto(GStrv) nodes =
		client_ask((const char *[]){"squeue", "--noheader", "--all", "--states=all",
					    "--format=%N", "--jobs", id, NULL});

	if (!nodes[0] || !nodes[0][0])
		return g_strsplit("", "\n", -1);
	return client_ask((const char *[]){"sinfo", "--noheader", "--Node", "--all",
					   "--states=drain,down", "--format=%N: %E", "--nodes",
					   nodes[0], NULL});
}

static bool has_left_its_nodes(const char *id)
{
	for (int waited_s = 0; waited_s < COMPLETION_TIMEOUT_S; waited_s++) {
		enum job_phase phase = client_queued_job_status(id).phase;

		if (phase != JOB_ACTIVE && phase != JOB_IN_EPILOG)
			return true;
		sleep(1);
	}
	return false;
}

#define TAKE_PLUGIN_OUT "take the plugin out of plugstack.conf until slurmd's log has told why"

/* A drained node is this job's doing, since Slurm would not have given it a node that was drained
 * before. */
static bool check_nodes_of(struct checks *checks, const struct test_job *job)
{
	bool has_left = has_left_its_nodes(job->id);
	g_auto(GStrv) drained = ask_for_drained_nodes(job->id);

	if (drained[0] && drained[0][0])
		check_fail(checks, "job", "job %s has drained node %s; " TAKE_PLUGIN_OUT, job->id,
			   drained[0]);
	else if (!has_left || job->ending_s > MAX_ENDING_S)
		check_fail(checks, "job",
			   "job %s has held its node up for %s%d s after its task "
			   "ended; " TAKE_PLUGIN_OUT,
			   job->id, has_left ? "" : "over ",
			   has_left ? (int)job->ending_s : COMPLETION_TIMEOUT_S);
	else
		return true;
	return false;
}

/* Returns the job's id, or NULL. */
static char *check_run(struct checks *checks, const struct placement *placement, const char *list,
		       char **command)
{
	struct test_job job = run_job(*placement, list, command);
	g_autofree char *messages = job.messages;
	g_autofree char *id = job.id;

	if (id && !check_nodes_of(checks, &job))
		return NULL;
	if (id && job.has_succeeded)
		return g_steal_pointer(&id);
	check_fail(checks, "job", "it %s; `check --nodes` may find the cause. srun says: %.600s",
		   job.has_succeeded ? "ran unprofiled" : "failed",
		   messages[0] ? messages : "nothing");
	return NULL;
}

static bool check_profile(struct checks *checks, const char *id, bool has_mpi)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(profile_t) profile = job_lookup_profile(&(struct job_name){id, NULL}, &error);

	if (!profile)
		check_fail(
			checks, "job",
			"job %s has left no profile in the store; restart slurmd if the plugin is "
			"new to it, and see its log and `check --nodes`",
			id);
	else if (profile_state(profile) != (has_mpi ? PROFILE_COMPLETE : PROFILE_NO_MPI))
		check_fail(checks, "job", "the profile is %s; `mpi-profile show %s` says why",
			   profile_state_name(profile_state(profile)), id);
	else
		return true;
	return false;
}

static bool await_summary(const struct checks *checks, const char *id)
{
	for (int waited_s = 0; waited_s < SUMMARY_TIMEOUT_S; waited_s++) {
		g_autofree char *comment =
			client_job_comment((uint32_t)g_ascii_strtoull(id, NULL, 10),
					   config_field_name(checks->config.field));

		if (comment && comment[0])
			return summary_is_valid(comment);
		sleep(1);
	}
	return false;
}

void check_job(struct checks *checks, const struct placement *placement, const char *list,
	       char **command)
{
	g_autofree char *id = check_run(checks, placement, list, command);

	if (id && store_scan_is_root_squashed(checks->config.store_dir)) {
		check_warn(checks, "job",
			   "job %s has done its node no harm, but the store squashes root, whose "
			   "jobs get no profile; run `check --job` as an ordinary user too",
			   id);
		return;
	}
	if (!id || !check_profile(checks, id, *command != NULL))
		return;
	if (checks->config.field == CONFIG_FIELD_NONE)
		check_pass(checks, "job", "job %s has its profile", id);
	else if (!checks->config.nodes_write_summaries)
		check_pass(
			checks, "job",
			"job %s has its profile; the next `flush` of the store writes its summary",
			id);
	else if (await_summary(checks, id))
		check_pass(checks, "job", "job %s has its profile and its summary", id);
	else
		check_fail(checks, "job",
			   "job %s has its profile, but no summary in %s; `mpi-profile flush` "
			   "says why",
			   id, config_field_name(checks->config.field));
}
