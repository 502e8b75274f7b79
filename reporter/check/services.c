/* systemd's units, the clocks, and accounting. */
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "common/counter.h"
#include "reporter/check/checkup.h"
#include "reporter/slurm/accounting.h"
#include "reporter/slurm/history.h"

void checkup_units(struct checkup *checkup)
{
	/* systemd escapes the dash in the name of the spool's mount. */
	g_auto(GStrv) lines = client_ask(
		(const char *[]){"systemctl", "list-units", "--failed", "--plain", "--no-legend",
				 "--no-pager", "mpi-profile*", "*mpi*x2dprofile.mount", NULL});

	for (char **line = lines; *line; line++) {
		const char *start = *line + strspn(*line, " ");
		int length = (int)strcspn(start, " ");

		if (length > 0)
			checkup_fail(checkup, "units",
				     "%.*s has failed; `journalctl -u '%.*s'` says why", length,
				     start, length, start);
	}
}

/* 0 if slurmctld does not tell. */
static int64_t controller_time_s(void)
{
	g_auto(GStrv) lines = client_ask((const char *[]){"sdiag", NULL});

	for (char **line = lines; *line; line++)
		if (g_str_has_prefix(*line, "sdiag output at ") && strchr(*line, '('))
			return g_ascii_strtoll(strchr(*line, '(') + 1, NULL, 10);
	return 0;
}

void checkup_clock(struct checkup *checkup)
{
	int64_t before_s = time(NULL);
	int64_t controller_s = controller_time_s();
	int64_t skew_s = CLAMP(controller_s, before_s, time(NULL)) - controller_s;
	g_autofree char *sources = NULL;

	if (!controller_s)
		checkup_warn(checkup, "clock",
			     "it was not compared with the controller's; see why `sdiag` fails");
	else if (ABS(skew_s) > ATTEMPTS_USUAL_SKEW_S)
		checkup_fail(
			checkup, "clock",
			"it is %s the controller's by over %d s, which mixes up the attempts of "
			"requeued jobs; keep both in step with NTP",
			skew_s > 0 ? "ahead of" : "behind", ATTEMPTS_USUAL_SKEW_S);
	else
		checkup_pass(checkup, "clock", "it agrees with the controller's");
	g_file_get_contents(COUNTER_SOURCES_PATH, &sources, NULL, NULL);
	if (!sources || !g_regex_match_simple("(^| )" COUNTER_NAME " ", sources, G_REGEX_RAW, 0))
		checkup_warn(checkup, "clock",
			     "the kernel does not trust the counter " COUNTER_NAME
			     ", so timing a call costs more; dmesg says why");
}

static void count_foreign(const struct past_job *job, void *count)
{
	*(unsigned *)count += job->comment == COMMENT_FOREIGN;
}

static void check_comments(struct checkup *checkup)
{
	g_autoptr(GError) error = NULL;
	unsigned foreign = 0;
	struct history history = {(const char *[]){"--allusers", NULL}, .start = "now-1hour",
				  .take_job = count_foreign, .data = &foreign};

	if (!history_read(&history, &error))
		checkup_fail(checkup, "accounting", "%s; `list` and `site` need it",
			     error->message);
	else if (foreign)
		checkup_warn(
			checkup, "accounting",
			"%u of the last hour's jobs have another tool's comment; if that is in %s, "
			"they get no summary, so choose another Field",
			foreign, config_field_name(checkup->config.field));
}

static bool writes_summaries(void)
{
	g_auto(GStrv) lines = client_ask(
		(const char *[]){"systemctl", "is-enabled", "mpi-profile-flush-store.timer", NULL});

	return g_strcmp0(lines[0], "enabled") == 0;
}

void checkup_accounting(struct checkup *checkup)
{
	/* Whether that job exists does not matter. */
	struct stored_job job = {.cluster = checkup->cluster.name, .uid = getuid(), .id = 1};
	g_autoptr(GError) error = NULL;
	g_autoptr(GArray) records = NULL;

	if (checkup->config.field == CONFIG_FIELD_NONE) {
		checkup_pass(checkup, "accounting",
			     "Field=None, so `list` and `site` get no summaries");
		return;
	}
	if (!job.cluster)
		return;
	if (!checkup->cluster.has_slurmdbd) {
		checkup_fail(checkup, "accounting", "this cluster has no slurmdbd; set Field=None");
		return;
	}
	/* The host on which `check` is run may be a compute node too. */
	if (!checkup->config.nodes_write_summaries && (checkup->node || !writes_summaries())) {
		checkup_pass(checkup, "accounting",
			     "the host with mpi-profile-flush-store.timer writes the summaries; "
			     "run `check` there too");
		return;
	}
	records = accounting_read(&job, &error);
	if (!records) {
		checkup_fail(checkup, "accounting", "%s; slurmdbd must run%s", error->message,
			     checkup->config.nodes_write_summaries
				     ? ", and every compute node must reach it unless "
				       "NodesWriteSummaries=off"
				     : "");
		return;
	}
	checkup_pass(checkup, "accounting", "slurmdbd answers; summaries go to %s",
		     config_field_name(checkup->config.field));
	if (!checkup->node)
		check_comments(checkup);
}
