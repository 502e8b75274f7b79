#include "reporter/slurm/history.h"

#include <string.h>
#include <time.h>

#include "reporter/codec/summary_reader.h"
#include "reporter/slurm/accounting.h"
#include "reporter/slurm/sacct.h"
#include "reporter/util/intern.h"

/* With these, slurmdbd selects records by their end, and not all that touch the period. */
#define ENDED_STATES "BF,CA,CD,DL,F,NF,OOM,PR,RQ,RS,TO"

/* Collects one attempt of a heterogeneous job. The summary is in the record of its first component,
 * the leader. */
struct het_job {
	struct past_job leader; /* its id is NULL until its record has come */
	struct past_job others; /* the resources of the other components, added up */
};

struct reading {
	struct history *history;
	/* The keys of these tables are the cluster and the job's id. */
	GHashTable *resized;  /* to a struct past_job: its records so far, added up */
	GHashTable *attempts; /* to how many records of a component have come */
	GHashTable *het_jobs; /* to a struct het_job; the key has the attempt too */
	GPtrArray *het_jobs_in_order;
};

/* LIST is as in "billing=8,cpu=8,gres/gpu=2,node=1". */
static void read_resources(char *list, struct past_job *job)
{
	while (list) {
		char *value = strsep(&list, ",");
		const char *name = strsep(&value, "=");
		double count = value ? (double)g_ascii_strtoull(value, NULL, 10) : 0;

		if (strcmp(name, "cpu") == 0)
			job->cpus = count;
		else if (strcmp(name, "node") == 0)
			job->nodes = count;
		else if (g_str_has_prefix(name, "gres/gpu") || g_str_has_prefix(name, "gres/mps") ||
			 g_str_has_prefix(name, "gres/shard"))
			job->has_gpus |= count > 0;
	}
}

/* Both comments are read, since the administrator may have changed the config's Field. */
static void read_comments(char *fields[], struct past_job *job)
{
	job->comment = summary_parse(fields[SACCT_SYSTEM_COMMENT], &job->summary);
	if (job->comment != COMMENT_OURS) {
		enum comment other = summary_parse(fields[SACCT_ADMIN_COMMENT], &job->summary);

		job->comment = MAX(job->comment, other);
	}
}

static struct past_job job_of(char *fields[], const char *name)
{
	char *state = fields[SACCT_STATE]; /* as in "CANCELLED by 1000" */
	struct past_job job = {
		.id = fields[SACCT_ID],
		.name = name,
		.node_list = fields[SACCT_NODES],
		.cluster = intern_text(fields[SACCT_CLUSTER]),
		.user = intern_text(fields[SACCT_USER]),
		.account = intern_text(fields[SACCT_ACCOUNT]),
		.partition = intern_text(fields[SACCT_PARTITION]),
		.state = intern_text(strsep(&state, " ")),
		.start_unix_s = (double)g_ascii_strtoll(fields[SACCT_START], NULL, 10),
		.end_unix_s = (double)g_ascii_strtoll(fields[SACCT_END], NULL, 10),
		.elapsed_s = (double)g_ascii_strtoll(fields[SACCT_ELAPSED], NULL, 10),
	};

	read_resources(fields[SACCT_RESOURCES], &job);
	read_comments(fields, &job);
	job.core_s = job.cpus * job.elapsed_s;
	return job;
}

static bool ends_now(const struct history *history)
{
	return !history->end || g_ascii_strcasecmp(history->end, "now") == 0;
}

static void emit_job(const struct reading *reading, struct past_job *job)
{
	/* sacct would list a job that ends at midnight under both days. */
	if (!ends_now(reading->history) &&
	    job->end_unix_s >= (double)reading->history->period.end_unix_s)
		return;
	past_job_classify(job);
	reading->history->take_job(job, reading->history->data);
}

static char *key_of(const struct past_job *job)
{
	return g_strconcat(job->cluster, " ", job->id, NULL);
}

/* A job that changes its size goes on in a new record. This adds the earlier records to JOB, and
 * returns whether JOB is the last. */
static bool join_resized(struct reading *reading, struct past_job *job)
{
	bool goes_on = strcmp(job->state, "RESIZING") == 0;
	g_autofree char *key = goes_on || g_hash_table_size(reading->resized) ? key_of(job) : NULL;
	const struct past_job *before = key ? g_hash_table_lookup(reading->resized, key) : NULL;

	if (before) {
		job->node_list = NULL;
		job->start_unix_s = before->start_unix_s;
		job->elapsed_s += before->elapsed_s;
		job->core_s += before->core_s;
		job->nodes = MAX(job->nodes, before->nodes);
		job->cpus = MAX(job->cpus, before->cpus);
		g_hash_table_remove(reading->resized, key);
		past_job_limit_to_allocation(job);
	}
	if (goes_on) {
		struct past_job *copy = g_new(struct past_job, 1);

		*copy = *job;
		g_hash_table_insert(reading->resized, g_steal_pointer(&key), copy);
	}
	return !goes_on;
}

static void add_resources(struct past_job *sum, const struct past_job *part)
{
	sum->nodes += part->nodes;
	sum->cpus += part->cpus;
	sum->core_s += part->core_s;
	sum->has_gpus |= part->has_gpus;
}

/* Components come in any order, but the attempts of each component come in order of time. */
static void keep_component(struct reading *reading, const struct past_job *job)
{
	int leader_length = (int)strcspn(job->id, "+");
	char *component = key_of(job);
	unsigned attempt = GPOINTER_TO_UINT(g_hash_table_lookup(reading->attempts, component));
	g_autofree char *key =
		g_strdup_printf("%s %.*s %u", job->cluster, leader_length, job->id, attempt);
	struct het_job *het_job = g_hash_table_lookup(reading->het_jobs, key);

	g_hash_table_insert(reading->attempts, component, GUINT_TO_POINTER(attempt + 1));
	if (!het_job) {
		het_job = g_new0(struct het_job, 1);
		g_hash_table_insert(reading->het_jobs, g_steal_pointer(&key), het_job);
		g_ptr_array_add(reading->het_jobs_in_order, het_job);
	}
	if (strcmp(job->id + leader_length, "+0") != 0) {
		add_resources(&het_job->others, job);
		return;
	}
	het_job->leader = *job;
	het_job->leader.node_list = NULL;
	het_job->leader.id = g_strdup(job->id);
	het_job->leader.name = g_strdup(job->name);
}

static void het_job_free(void *data)
{
	struct het_job *het_job = data;

	g_free((char *)het_job->leader.id);
	g_free((char *)het_job->leader.name);
	g_free(het_job);
}

static void take_row(char *fields[], void *data)
{
	g_autofree char *name = g_utf8_make_valid(fields[SACCT_NAME], -1);
	struct past_job job = job_of(fields, name);

	if (job.cpus == 0 || job.start_unix_s == 0 || job.end_unix_s == 0 ||
	    !join_resized(data, &job))
		return;
	if (strchr(job.id, '+'))
		keep_component(data, &job);
	else
		emit_job(data, &job);
}

static GPtrArray *sacct_options(const struct history *history)
{
	GPtrArray *options = g_ptr_array_new_with_free_func(g_free);

	for (const char *const *option = history->options; *option; option++)
		g_ptr_array_add(options, g_strdup(*option));
	g_ptr_array_add(
		options,
		g_strconcat("--state=", history->states ? history->states : ENDED_STATES, NULL));
	if (history->start)
		g_ptr_array_add(options, g_strconcat("--starttime=", history->start, NULL));
	g_ptr_array_add(options,
			g_strconcat("--endtime=", history->end ? history->end : "now", NULL));
	g_ptr_array_add(options, NULL);
	return options;
}

static bool find_period(struct history *history, GError **error)
{
	struct period *period = &history->period;

	*period = (struct period){0, time(NULL) + 1};
	return (!history->start ||
		accounting_parse_time(history->start, &period->start_unix_s, error)) &&
	       (ends_now(history) ||
		accounting_parse_time(history->end, &period->end_unix_s, error));
}

bool history_read(struct history *history, GError **error)
{
	g_autoptr(GPtrArray) options = sacct_options(history);
	g_autoptr(GHashTable) resized =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_autoptr(GHashTable) attempts =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) het_jobs =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) in_order = g_ptr_array_new_with_free_func(het_job_free);
	struct reading reading = {history, resized, attempts, het_jobs, in_order};
	struct sacct_reader sacct = {take_row, history->show_progress, &reading, NULL};

	if (!find_period(history, error))
		return false;
	if ((history->start && !history->period.start_unix_s) || !history->period.end_unix_s)
		sacct.advice = "; write a time as 2026-01-31, 2026-01-31T14:00, today or now-7days";
	if (!sacct_read((const char *const *)options->pdata, &sacct, error))
		return false;
	pointers_for_each(struct het_job, het_job, in_order) {
		add_resources(&het_job->leader, &het_job->others);
		past_job_limit_to_allocation(&het_job->leader);
		if (het_job->leader.id)
			emit_job(&reading, &het_job->leader);
	}
	return true;
}
