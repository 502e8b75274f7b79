#include "reporter/slurm/client.h"

#include <string.h>
#include <unistd.h>

#include "reporter/model/allocation.h"
#include "reporter/slurm/installation.h"
#include "reporter/util/arrays.h"
#include "reporter/util/intern.h"
#include "reporter/util/subprocess.h"

enum {
	DEFAULT_MESSAGE_TIMEOUT_S = 10,
	MARGIN_S = 5,
	/* This is for `scontrol show config`, which tells us the MessageTimeout. Slurm warns of any
	 * above 100. */
	FIRST_TIMEOUT_S = 120,
};

enum {
	/* These are the fields that we ask squeue and sacct for. */
	FIELD_RAW_ID,
	FIELD_ID,
	FIELD_UID,
	FIELD_STATE,
	FIELD_START,
	FIELD_END,
	FIELD_COUNT
};

static int message_timeout_s; /* 0 until it is known */

int client_timeout_s(void)
{
	const char *setting = message_timeout_s ? NULL : installation_setting("MessageTimeout");

	if (setting)
		message_timeout_s = (int)MIN(g_ascii_strtoull(setting, NULL, 10), UINT16_MAX);
	message_timeout_s = MAX(message_timeout_s, DEFAULT_MESSAGE_TIMEOUT_S);
	return message_timeout_s + MARGIN_S;
}

static char **environment_without(const char *pattern)
{
	g_auto(GStrv) names = g_listenv();
	char **environment = g_get_environ();

	for (char **name = names; *name; name++)
		if (g_regex_match_simple(pattern, *name, G_REGEX_RAW, 0))
			environment = g_environ_unsetenv(environment, *name);
	return environment;
}

char **client_environment(void)
{
	return g_environ_setenv(environment_without("^(SQUEUE|SACCT|SINFO)_"), "SLURM_TIME_FORMAT",
				"%s", true);
}

char **client_environment_for_srun(void)
{
	return environment_without("^(_?SLURM_(?!CONF|JWT|SACK_)|SRUN_|SPANK_)");
}

static char **ask_within(int timeout_s, const char *const command[])
{
	g_auto(GStrv) environment = client_environment();
	/* Root may have become a job's user, who can then trace the command. A session of its own
	 * keeps root's terminal out of that user's reach. */
	struct subprocess subprocess = {installation_command(command[0]), command + 1, environment,
					.timeout_s = (unsigned)timeout_s, .has_own_session = true};
	g_autofree char *output = NULL;

	subprocess_run(&subprocess, &output, NULL, NULL, NULL);
	return g_strsplit(output ? output : "", "\n", -1);
}

char **client_ask(const char *const command[])
{
	return ask_within(client_timeout_s(), command);
}

static const char *setting(char **lines, const char *key)
{
	for (; *lines; lines++) {
		g_auto(GStrv) sides = g_strsplit(*lines, "=", 2);

		if (g_strv_length(sides) == 2 && strcmp(g_strstrip(sides[0]), key) == 0 &&
		    strcmp(g_strstrip(sides[1]), "(null)") != 0)
			return g_intern_string(sides[1]);
	}
	return NULL;
}

static bool setting_has(char **lines, const char *key, const char *word)
{
	const char *value = setting(lines, key);

	return value && strstr(value, word);
}

/* Returns the number that follows MARK in the value of KEY: "" suits "60 sec", and "(" suits
 * "root(0)". */
static uint32_t setting_number(char **lines, const char *key, const char *mark)
{
	const char *value = setting(lines, key);
	const char *start = value ? strstr(value, mark) : NULL;

	return start ? (uint32_t)g_ascii_strtoull(start + strlen(mark), NULL, 10) : 0;
}

struct cluster client_cluster(void)
{
	g_auto(GStrv) lines = ask_within(MAX(FIRST_TIMEOUT_S, client_timeout_s()),
					 (const char *[]){"scontrol", "show", "config", NULL});
	const char *slurm_conf = setting(lines, "SLURM_CONF");

	if (!slurm_conf)
		return (struct cluster){0};
	message_timeout_s = (int)setting_number(lines, "MessageTimeout", "");
	/* That was the controller's path. A configless client has its copy elsewhere. */
	if (g_getenv("SLURM_CONF"))
		slurm_conf = g_getenv("SLURM_CONF");
	else if (access(slurm_conf, F_OK) < 0)
		slurm_conf = "/run/slurm/conf/slurm.conf";
	/* Where two settings are read for one member, the second is the name in newer versions of
	 * Slurm. */
	return (struct cluster){
		.name = setting(lines, "ClusterName"),
		.plugstack_path =
			installation_plugstack_path(slurm_conf, setting(lines, "PlugStackConfig")),
		.plugin_dirs = setting(lines, "PluginDir"),
		.slurmd_uid = setting_number(lines, "SlurmdUser", "("),
		.epilog_timeout_s = setting_number(lines, "PrologEpilogTimeout", "") +
				    setting_number(lines, "EpilogTimeout", ""),
		.has_slurmdbd = setting_has(lines, "AccountingStorageType", "slurmdbd"),
		.has_private_tmp = setting_has(lines, "JobContainerType", "tmpfs") ||
				   setting_has(lines, "NamespaceType", "namespace/"),
	};
}

static enum job_phase phase_of(const char *state)
{
	static const char *const waiting[] = {"PENDING", "REQUEUED", "REQUEUE_HOLD", "SPECIAL_EXIT",
					      NULL};
	static const char *const active[] = {"RUNNING",	 "CONFIGURING", "SUSPENDED", "STOPPED",
					     "RESIZING", "SIGNALING",	NULL};

	if (g_strv_contains(waiting, state))
		return JOB_WAITING;
	if (g_strv_contains(active, state))
		return JOB_ACTIVE;
	return strcmp(state, "COMPLETING") == 0 ? JOB_IN_EPILOG : JOB_ENDED;
}

/* One id may bring the lines of a whole array or heterogeneous job. */
static struct job_status pick_job(char **lines, const char *job)
{
	for (; *lines; lines++) {
		g_auto(GStrv) fields = g_strsplit(*lines, "|", -1);

		if (g_strv_length(fields) != FIELD_COUNT ||
		    (!client_is_sluid(job) && strcmp(fields[FIELD_RAW_ID], job) != 0 &&
		     strcmp(fields[FIELD_ID], job) != 0))
			continue;
		return (struct job_status){
			.phase = phase_of(fields[FIELD_STATE]),
			.raw_id = (uint32_t)g_ascii_strtoull(
				fields[strchr(fields[FIELD_ID], '+') ? FIELD_ID : FIELD_RAW_ID],
				NULL, 10),
			.uid = (uint32_t)g_ascii_strtoull(fields[FIELD_UID], NULL, 10),
			.start_unix_s = g_ascii_strtoll(fields[FIELD_START], NULL, 10),
			.end_unix_s = g_ascii_strtoll(fields[FIELD_END], NULL, 10),
			.has_lost_node = strcmp(fields[FIELD_STATE], "NODE_FAIL") == 0,
		};
	}
	return (struct job_status){JOB_UNKNOWN};
}

struct job_status client_queued_job_status(const char *job)
{
	g_auto(GStrv) queue = client_ask(
		(const char *[]){"squeue", "--noheader", "--all", "--array", "--states=all",
				 "--format=%A|%i|%U|%T|%S|%e", "--jobs", job, NULL});

	return pick_job(queue, job);
}

struct job_status client_job_status(const char *job)
{
	struct job_status status = client_queued_job_status(job);
	g_auto(GStrv) accounts = NULL;

	if (status.phase != JOB_UNKNOWN)
		return status;
	accounts = client_ask((const char *[]){"sacct", "-nPX",
					       "--format=JobIDRaw,JobID,UID,State,Start,End",
					       "--jobs", job, NULL});
	return pick_job(accounts, job);
}

GArray *client_job_components(uint32_t raw_id)
{
	g_autofree char *job = g_strdup_printf("%u", raw_id);
	g_autofree char *prefix = g_strconcat(job, "+", NULL);
	g_auto(GStrv) lines = client_ask((const char *[]){
		"squeue", "--noheader", "--all", "--format=%A|%i|%D", "--jobs", job, NULL});
	GArray *components = array_new(struct job_component);

	for (char **line = lines; *line; line++) {
		g_auto(GStrv) fields = g_strsplit(*line, "|", -1);
		struct job_component component = {.leader_id = raw_id, .offset = -1};

		if (g_strv_length(fields) != 3 ||
		    (strcmp(fields[0], job) != 0 && !g_str_has_prefix(fields[1], prefix)))
			continue;
		component.id = (uint32_t)g_ascii_strtoull(fields[0], NULL, 10);
		component.node_count = (uint32_t)g_ascii_strtoull(fields[2], NULL, 10);
		if (g_str_has_prefix(fields[1], prefix))
			component.offset =
				(int)g_ascii_strtoll(fields[1] + strlen(prefix), NULL, 10);
		if (component.node_count > 0)
			g_array_append_val(components, component);
	}
	return components;
}

/* Parses a length of time as in "1-02:03:04" or "3:04". A word such as "UNLIMITED" gives 0. */
static double parse_duration_s(const char *text)
{
	const char *dash = strchr(text, '-');
	g_auto(GStrv) parts = g_strsplit(dash ? dash + 1 : text, ":", -1);
	double time_s = 0;

	for (char **part = parts; *part; part++)
		time_s = 60 * time_s + (double)g_ascii_strtoull(*part, NULL, 10);
	return time_s + (dash ? 86400.0 * (double)g_ascii_strtoull(text, NULL, 10) : 0);
}

GArray *client_active_jobs(bool of_all_users)
{
	enum {
		RAW_ID,
		ID,
		UID,
		USER,
		STATE,
		CPUS,
		NODES,
		ELAPSED,
		COUNT
	};
	g_auto(GStrv) lines = client_ask((const char *[]){
		"squeue", "--noheader", "--all", "--local", "--states=RUNNING,SUSPENDED",
		"--format=%A|%i|%U|%u|%T|%C|%D|%M", of_all_users ? NULL : "--me", NULL});
	GArray *jobs = array_new(struct active_component);

	for (char **line = lines; *line; line++) {
		g_auto(GStrv) fields = g_strsplit(*line, "|", -1);
		struct active_component job;
		const char *plus;

		if (g_strv_length(fields) != COUNT)
			continue;
		plus = strchr(fields[ID], '+');
		job = (struct active_component){
			.component.id = (uint32_t)g_ascii_strtoull(fields[RAW_ID], NULL, 10),
			.component.leader_id =
				(uint32_t)g_ascii_strtoull(fields[plus ? ID : RAW_ID], NULL, 10),
			.component.offset = plus ? (int)g_ascii_strtoll(plus + 1, NULL, 10) : -1,
			.component.node_count = (uint32_t)g_ascii_strtoull(fields[NODES], NULL, 10),
			.id = intern_text(fields[ID]),
			.user = intern_text(fields[USER]),
			.uid = (uint32_t)g_ascii_strtoull(fields[UID], NULL, 10),
			.cpus = (uint32_t)g_ascii_strtoull(fields[CPUS], NULL, 10),
			.elapsed_s = parse_duration_s(fields[ELAPSED]),
			.is_suspended = strcmp(fields[STATE], "SUSPENDED") == 0,
		};
		if (job.component.node_count > 0)
			g_array_append_val(jobs, job);
	}
	return jobs;
}

GArray *client_job_records(uint32_t raw_id)
{
	enum {
		RAW_ID,
		ID,
		STATE,
		CPUS,
		NODES,
		START,
		ELAPSED,
		TIME_LIMIT,
		COUNT
	};
	g_autofree char *job = g_strdup_printf("%u", raw_id);
	g_autofree char *prefix = g_strconcat(job, "+", NULL);
	g_auto(GStrv) lines = client_ask(
		(const char *[]){"squeue", "--noheader", "--all", "--states=all", "--sort=i",
				 "--format=%A|%i|%T|%C|%D|%S|%M|%l", "--jobs", job, NULL});
	GArray *records = array_new(struct slurm_record);

	for (char **line = lines; *line; line++) {
		g_auto(GStrv) fields = g_strsplit(*line, "|", -1);
		struct slurm_record record = {0};

		if (g_strv_length(fields) != COUNT ||
		    (strcmp(fields[RAW_ID], job) != 0 && !g_str_has_prefix(fields[ID], prefix)))
			continue;
		if (phase_of(fields[STATE]) != JOB_ACTIVE && phase_of(fields[STATE]) != JOB_ENDED)
			return g_array_set_size(records, 0);
		g_strlcpy(record.state, fields[STATE], sizeof(record.state));
		record.cpus = (uint32_t)g_ascii_strtoull(fields[CPUS], NULL, 10);
		record.nodes = (uint32_t)g_ascii_strtoull(fields[NODES], NULL, 10);
		record.start_unix_s = g_ascii_strtoll(fields[START], NULL, 10);
		record.elapsed_s = parse_duration_s(fields[ELAPSED]);
		record.core_s = record.cpus * record.elapsed_s;
		record.time_limit_s = parse_duration_s(fields[TIME_LIMIT]);
		g_array_append_val(records, record);
	}
	return records;
}

char *client_job_comment(uint32_t raw_id, const char *field)
{
	g_autofree char *job = g_strdup_printf("%u", raw_id);
	g_autofree char *prefix = g_strconcat(job, "|", NULL);
	g_autofree char *format = g_strconcat("--format=JobIDRaw,", field, NULL);
	g_auto(GStrv) lines =
		client_ask((const char *[]){"sacct", "-nPX", format, "--jobs", job, NULL});

	for (char **line = lines; *line; line++)
		if (g_str_has_prefix(*line, prefix))
			return g_strdup(*line + strlen(prefix));
	return NULL;
}
