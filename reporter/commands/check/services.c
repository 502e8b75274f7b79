/* Checks the services that we rely on: systemd's units, the clocks, and accounting. */
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "common/counter.h"
#include "reporter/commands/check/checks.h"
#include "reporter/slurm/accounting.h"
#include "reporter/slurm/history.h"

void check_units(struct checks *checks)
{
	/* systemd escapes the dash in the name of the spool's mount. */
	g_auto(GStrv) lines = client_ask(
		(const char *[]){"systemctl", "list-units", "--failed", "--plain", "--no-legend",
				 "--no-pager", "mpi-profile*", "*mpi*x2dprofile.mount", NULL});

	for (char **line = lines; *line; line++) {
		const char *start = *line + strspn(*line, " ");
		int length = (int)strcspn(start, " ");

		if (length > 0)
			check_fail(checks, "units",
				   "%.*s has failed; `journalctl -u '%.*s'` says why", length,
				   start, length, start);
	}
}

/* Returns slurmctld's time, or 0 if it does not tell. */
static int64_t controller_time_s(void)
{
	g_auto(GStrv) lines = client_ask((const char *[]){"sdiag", NULL});

	for (char **line = lines; *line; line++)
		if (g_str_has_prefix(*line, "sdiag output at ") && strchr(*line, '('))
			return g_ascii_strtoll(strchr(*line, '(') + 1, NULL, 10);
	return 0;
}

void check_clock(struct checks *checks)
{
	int64_t before_s = time(NULL);
	int64_t controller_s = controller_time_s();
	int64_t skew_s = CLAMP(controller_s, before_s, time(NULL)) - controller_s;
	g_autofree char *sources = NULL;

	if (!controller_s)
		check_warn(checks, "clock",
			   "it was not compared with the controller's; see why `sdiag` fails");
	else if (ABS(skew_s) > ATTEMPTS_USUAL_SKEW_S)
		check_fail(checks, "clock",
			   "it is %s the controller's by over %d s, which mixes up the attempts of "
			   "requeued jobs; keep both in step with NTP",
			   skew_s > 0 ? "ahead of" : "behind", ATTEMPTS_USUAL_SKEW_S);
	else
		check_pass(checks, "clock", "it agrees with the controller's");
	g_file_get_contents(COUNTER_SOURCES_PATH, &sources, NULL, NULL);
	if (!sources || !g_regex_match_simple("(^| )" COUNTER_NAME " ", sources, G_REGEX_RAW, 0))
		check_warn(checks, "clock",
			   "the kernel does not trust the counter " COUNTER_NAME
			   ", so timing a call costs more; dmesg says why");
}

static void count_foreign(const struct past_job *job, void *count)
{
	*(unsigned *)count += job->comment == COMMENT_FOREIGN;
}

static void check_comments(struct checks *checks)
{
	g_autoptr(GError) error = NULL;
	unsigned foreign = 0;
	struct history history = {(const char *[]){"--allusers", NULL}, .start = "now-1hour",
				  .take_job = count_foreign, .data = &foreign};

	if (!history_read(&history, &error))
		check_fail(checks, "accounting", "%s; `list` and `site` need it", error->message);
	else if (foreign)
		check_warn(
			checks, "accounting",
			"%u of the last hour's jobs have another tool's comment; if that is in %s, "
			"they get no summary, so choose another Field",
			foreign, config_field_name(checks->config.field));
}

static bool has_flush_timer(void)
{
	g_auto(GStrv) lines = client_ask(
		(const char *[]){"systemctl", "is-enabled", "mpi-profile-flush-store.timer", NULL});

	return g_strcmp0(lines[0], "enabled") == 0;
}

void check_accounting(struct checks *checks)
{
	/* Whether that job exists does not matter. */
	struct stored_job job = {.cluster = checks->cluster.name, .uid = getuid(), .id = 1};
	g_autoptr(GError) error = NULL;
	g_autoptr(GArray) records = NULL;

	if (checks->config.field == CONFIG_FIELD_NONE) {
		check_pass(checks, "accounting",
			   "Field=None, so `list` and `site` get no summaries");
		return;
	}
	if (!job.cluster)
		return;
	if (!checks->cluster.has_slurmdbd) {
		check_fail(checks, "accounting", "this cluster has no slurmdbd; set Field=None");
		return;
	}
	/* The host on which `check` is run may be a compute node too. */
	if (!checks->config.nodes_write_summaries && (checks->node || !has_flush_timer())) {
		check_pass(checks, "accounting",
			   "the host with mpi-profile-flush-store.timer writes the summaries; "
			   "run `check` there too");
		return;
	}
	records = accounting_read(&job, &error);
	if (!records) {
		check_fail(checks, "accounting", "%s; slurmdbd must run%s", error->message,
			   checks->config.nodes_write_summaries
				   ? ", and every compute node must reach it unless "
				     "NodesWriteSummaries=off"
				   : "");
		return;
	}
	check_pass(checks, "accounting", "slurmdbd answers; summaries go to %s",
		   config_field_name(checks->config.field));
	if (!checks->node)
		check_comments(checks);
}
