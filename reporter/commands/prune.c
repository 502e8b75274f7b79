/* `mpi-profile prune`: removes old jobs from the store. */
#include <pwd.h>
#include <stdio.h>

#include "reporter/commands/command_line.h"
#include "reporter/commands/commands.h"
#include "reporter/commands/settings.h"
#include "reporter/pipeline/job/prune_jobs.h"
#include "reporter/pipeline/job/store_scan.h"
#include "reporter/util/error.h"
#include "reporter/util/format.h"
#include "reporter/util/log.h"

struct pruning {
	struct config config;
	const char *cluster;
	gboolean is_dry_run;
	uint64_t job_count;
	uint64_t size_bytes;
	bool has_failed;
};

static void prune_user(struct pruning *pruning, uid_t uid)
{
	struct stored_job job = {pruning->config.store_dir, pruning->cluster, uid, 0};
	g_autoptr(GError) error = NULL;
	g_autoptr(GArray) jobs =
		prune_jobs(&job, pruning->config.prune_after_s, !pruning->is_dry_run, &error);
	const struct passwd *entry = getpwuid(uid);
	g_autofree char *user =
		entry ? format_printable(entry->pw_name) : g_strdup_printf("%u", uid);

	if (!jobs)
		log_note("error: cannot prune the jobs of user %s: %s", user, error->message);
	pruning->has_failed |= !jobs;
	for (unsigned i = 0; jobs && i < jobs->len; i++) {
		const struct expired_job *expired = &g_array_index(jobs, struct expired_job, i);

		if (pruning->is_dry_run) {
			printf("Would remove job %u of user %s.\n", expired->id, user);
		} else if (!expired->is_gone) {
			log_note("error: cannot remove job %u of user %s", expired->id, user);
			pruning->has_failed = true;
			continue;
		}
		pruning->job_count++;
		pruning->size_bytes += expired->size_bytes;
	}
}

static bool prune_store(struct pruning *pruning, GError **error)
{
	g_autoptr(GArray) uids = NULL;
	g_autofree char *jobs = NULL;
	g_autofree char *size = NULL;

	if (!store_scan_check(pruning->config.store_dir, error))
		return false;
	uids = store_scan_users(pruning->config.store_dir, pruning->cluster, false, error);
	if (!uids)
		return false;
	for (unsigned i = 0; i < uids->len; i++)
		prune_user(pruning, g_array_index(uids, uint32_t, i));
	jobs = format_count(pruning->job_count, "job");
	size = format_bytes(pruning->size_bytes);
	printf("%s %s, with %s.\n", pruning->is_dry_run ? "Would remove" : "Removed", jobs, size);
	return true;
}

static bool choose_age(struct config *config, const char *age, GError **error)
{
	struct error_text fault;

	if (age && config_parse_age(&config->prune_after_s, "--older-than", age, &fault) < 0)
		return fail(error, "%s", fault.text);
	return config->prune_after_s > 0 ||
	       fail(error, "no retention time is set; give --older-than, or set PruneAfter");
}

int command_prune(char **arguments, GError **error)
{
	g_autofree char *age = NULL;
	struct pruning pruning = {0};
	const GOptionEntry options[] = {
		OPTION_TEXT("older-than", 0, &age,
			    "Keep profiles for AGE, such as 90days, and not for PruneAfter", "AGE"),
		OPTION_FLAG("dry-run", 'n', &pruning.is_dry_run,
			    "List the jobs, and remove nothing"),
		{0},
	};
	const struct command_syntax syntax = {
		.summary =
			"Remove old profiles from the store. Their summaries stay in accounting.",
		.options = options,
		.example = "prune --older-than=90days --dry-run\nSays what would go if profiles "
			   "were kept for 90 days.",
	};
	g_auto(GStrv) operands = command_line_parse(arguments, &syntax, error);

	if (!operands || !settings_load(&pruning.config, &pruning.cluster, error) ||
	    !choose_age(&pruning.config, age, error) || !prune_store(&pruning, error))
		return STATUS_ERROR;
	return pruning.has_failed ? STATUS_ERROR : STATUS_SUCCESS;
}
