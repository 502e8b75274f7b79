/* mpi-profile epilog CLUSTER NODE JOB LEADER [PLUGSTACK-WORD...]
 *
 * The plugin starts this on each node when a job ends. It delivers the node's part to the store,
 * while the plugin waits a few seconds for our standard error to close. It then goes on in the
 * background, and tries to merge the job. LEADER is the id of a heterogeneous job's first
 * component. With the job option `report`, the node of the batch script also appends the report to
 * the script's output. */
#include <signal.h>

#include "common/spool.h"
#include "reporter/commands/command_line.h"
#include "reporter/commands/commands.h"
#include "reporter/commands/profile_lookup.h"
#include "reporter/pipeline/job/merge_job.h"
#include "reporter/pipeline/node/deliver.h"
#include "reporter/render/text/report.h"
#include "reporter/slurm/installation.h"
#include "reporter/util/child.h"
#include "reporter/util/error.h"
#include "reporter/util/files.h"
#include "reporter/util/format.h"
#include "reporter/util/log.h"

enum {
	CLUSTER = 1,
	NODE,
	JOB,
	LEADER,
	WORDS
};

enum {
	GATHER_S = 2,
	/* This is long enough to sit out a restart of slurmdbd. After that, `flush` takes over. */
	TIMEOUT_S = 120,
};

static bool parse_job(char **arguments, struct ended_job *job, GError **error)
{
	job->cluster = g_intern_string(arguments[CLUSTER]);
	job->node = g_intern_string(arguments[NODE]);
	return command_line_parse_id(arguments[JOB], &job->id, error) &&
	       command_line_parse_id(arguments[LEADER], &job->leader_id, error);
}

static void load_config(struct config *config, char **words)
{
	struct error_text fault;

	if (config_load(config, NULL, (int)g_strv_length(words), words, &fault) == 0)
		return;
	/* The line that we could not read may have been the one to say where results go. */
	log_note("%s", fault.text);
	config->store_dir[0] = '\0';
}

struct report_request {
	uint32_t job_id;
	const char *output; /* the user has chosen this path, so only the user may open it */
};

static bool append_report(const void *data, GString *reply, GError **error)
{
	const struct report_request *request = data;
	g_autofree char *job = g_strdup_printf("%u", request->job_id);
	g_autoptr(GError) failure = NULL;
	g_autoptr(profile_t) profile = profile_lookup(job, &failure);
	g_autofree char *report = NULL;

	if (profile)
		profile_sort(profile);
	report = profile ? report_render(profile, false) : format_printable(failure->message);
	g_string_printf(reply, profile ? "\n%s" : "mpi-profile: %s\n", report);
	return files_append(NULL, request->output, reply->str, false, error);
}

/* The report waits for the merge, which is about to start here or on another node. */
static void append_report_in_background(const struct ended_job *job, const struct config *config,
					const char *output)
{
	g_autoptr(GError) failure = NULL;

	if (fork() != 0)
		return;
	if (config->slurm_bin_dir[0])
		installation_prefer_bin_dir(config->slurm_bin_dir);
	if (!child_run(&job->user, TIMEOUT_S, append_report,
		       &(struct report_request){job->leader_id, output}, &failure))
		log_note("job %u gets no report in its output: %s", job->leader_id,
			 failure->message);
	_exit(0);
}

int command_epilog(char **arguments, GError **error)
{
	g_autofree char *link = NULL;
	g_autofree char *output = NULL;
	struct ended_job job = {0};
	struct config config;
	struct merge_totals totals = {0};
	struct job_merge merge;
	bool has_part;

	signal(SIGPIPE, SIG_IGN); /* the plugin may have stopped listening */
	signal(SIGCHLD, SIG_DFL);
	if (!parse_job(arguments, &job, error))
		return STATUS_ERROR;
	load_config(&config, arguments + WORDS);
	if (!ended_job_mark(config.spool_dir, &job, error)) {
		if (error_is(*error, REPORTER_ERROR_NO_PROFILE))
			g_clear_error(error);
		return STATUS_NO_PROFILE;
	}
	link = g_build_filename(job.ranks_dir, SPOOL_REPORT_NAME, NULL);
	output = g_file_read_link(link, NULL);
	if (!deliver(&job, config.store_dir, &has_part, error))
		return STATUS_ERROR;
	log_detach();
	if (!has_part)
		return STATUS_SUCCESS;
	child_lower_priority(); /* the node may have its next job from now on */
	if (output)
		append_report_in_background(&job, &config, output);
	merge = (struct job_merge){
		.job = deliver_destination(&job, config.store_dir),
		.user = job.user,
		.field = config.field,
		.leaves_summary = config_keeps_nodes_from_accounting(&config),
		.gather_s = GATHER_S,
		.timeout_s = TIMEOUT_S,
		.totals = &totals,
	};
	if (!merge_job(&merge, error) && !error_is(*error, REPORTER_ERROR_BUSY))
		return STATUS_ERROR;
	g_clear_error(error);
	return STATUS_SUCCESS;
}
