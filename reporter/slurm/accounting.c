/* libslurm exits on a bad slurm.conf, blocks while slurmdbd is frozen, and holds a connection with
 * root's authority. So each exchange runs in a child of its own, whose exit also frees its lists.
 */
#include "reporter/slurm/accounting.h"

#include <errno.h>
#include <slurm/slurm.h>
#include <slurm/slurmdb.h>
#include <string.h>

#include "reporter/collect/child.h"
#include "reporter/error.h"
#include "reporter/render/summary.h"

#if SLURM_VERSION_NUMBER < SLURM_VERSION_NUM(23, 2, 0)
typedef struct xlist list_t;
#endif

enum {
	TIMEOUT_S = 60,
	MAX_RECORDS = CHILD_MAX_REPLY_BYTES / sizeof(struct job_record)
};

struct exchange {
	const char *cluster;
	uint32_t job_id;
	uint32_t uid;
	enum config_field field;
	const struct job_record *record;
	const char *line;
};

static list_t *list_of(const void *item)
{
	list_t *list = slurm_list_create(NULL);

	slurm_list_append(list, (void *)item);
	return list;
}

static slurmdb_job_cond_t select_job(const char *cluster, uint32_t job_id, uint32_t array_task_id)
{
	static slurm_selected_step_t step;

	step.step_id.job_id = job_id;
	step.step_id.step_id = NO_VAL;
	step.step_id.step_het_comp = NO_VAL;
	step.array_task_id = array_task_id;
	step.het_job_offset = NO_VAL;
	return (slurmdb_job_cond_t){
		.cluster_list = list_of(cluster),
		.step_list = list_of(&step),
		.db_flags = SLURMDB_JOB_FLAG_NOTSET,
		/* Every attempt, at any time, with its true times, and not a leader's followers. */
		.flags = JOBCOND_FLAG_DUP | JOBCOND_FLAG_NO_DEFAULT_USAGE | JOBCOND_FLAG_NO_TRUNC |
			 JOBCOND_FLAG_NO_WHOLE_HETJOB | JOBCOND_FLAG_NO_STEP,
	};
}

static bool fail_in_slurm(GError **error, const char *what)
{
	return fail(error, "cannot %s: %s", what, slurm_strerror(errno));
}

static void *connect_to_accounting(void)
{
	slurm_init(NULL);
	return slurmdb_connection_get(NULL);
}

static uint32_t allocated_cpus(const slurmdb_job_rec_t *job)
{
	/* The profile of a heterogeneous job covers more than its leader's CPUs. */
	if (job->het_job_id || !job->tres_alloc_str || !g_str_has_prefix(job->tres_alloc_str, "1="))
		return 0;
	return (uint32_t)g_ascii_strtoull(job->tres_alloc_str + strlen("1="), NULL, 10);
}

static struct job_record record_of(const slurmdb_job_rec_t *job, enum config_field field)
{
	const char *comment =
		field == CONFIG_FIELD_ADMIN_COMMENT ? job->admin_comment : job->system_comment;

	return (struct job_record){
		.state = job->state,
		.start_unix_s = job->start,
		.end_unix_s = job->end,
		.array_job_id = job->array_job_id,
		.array_task_id = job->array_task_id,
		.cpus = allocated_cpus(job),
		.has_foreign_comment =
			comment && comment[0] && !g_str_has_prefix(comment, SUMMARY_PREFIX),
	};
}

static int by_submission(void *a, void *b)
{
	time_t first = (*(slurmdb_job_rec_t **)a)->submit;
	time_t second = (*(slurmdb_job_rec_t **)b)->submit;

	return (first > second) - (first < second);
}

static bool read_in_child(const void *data, GString *reply, GError **error)
{
	const struct exchange *exchange = data;
	void *connection = connect_to_accounting();
	slurmdb_job_cond_t condition = select_job(exchange->cluster, exchange->job_id, NO_VAL);
	list_t *jobs = slurmdb_jobs_get(connection, &condition);

	if (!jobs)
		return fail_in_slurm(error, "read the job's accounting record");
	slurm_list_sort(jobs, by_submission);
	for (slurmdb_job_rec_t *job; (job = slurm_list_pop(jobs));) {
		struct job_record record = record_of(job, exchange->field);

		/* An array's own id brings all its tasks. */
		if (job->jobid != exchange->job_id || job->uid != exchange->uid)
			continue;
		if (reply->len == MAX_RECORDS * sizeof(record))
			g_string_erase(reply, 0, sizeof(record));
		g_string_append_len(reply, (const char *)&record, sizeof(record));
	}
	slurmdb_connection_close(&connection);
	return true;
}

GArray *accounting_read(const char *cluster, uint32_t job_id, uint32_t uid, enum config_field field,
			GError **error)
{
	struct exchange exchange = {
		.cluster = cluster, .job_id = job_id, .uid = uid, .field = field};
	g_autoptr(GString) reply = child_call(NULL, TIMEOUT_S, read_in_child, &exchange, error);

	if (!reply)
		return NULL;
	return g_array_append_vals(g_array_new(false, false, sizeof(struct job_record)), reply->str,
				   (unsigned)(reply->len / sizeof(struct job_record)));
}

static bool write_in_child(const void *data, GString *reply, GError **error)
{
	const struct exchange *exchange = data;
	const struct job_record *record = exchange->record;
	void *connection = connect_to_accounting();
	g_autofree char *state = g_strdup_printf("%u", record->state);
	/* By its raw id, the last task of an array would select all the others too. */
	slurmdb_job_cond_t condition =
		record->array_job_id && record->array_task_id != NO_VAL
			? select_job(exchange->cluster, record->array_job_id, record->array_task_id)
			: select_job(exchange->cluster, exchange->job_id, NO_VAL);
	slurmdb_job_rec_t change = {.derived_ec = NO_VAL};
	list_t *changed;

	/* Only together with a state do the two times select by the job's end. */
	condition.state_list = list_of(state);
	condition.usage_start = condition.usage_end = record->end_unix_s;
	if (exchange->field == CONFIG_FIELD_ADMIN_COMMENT)
		change.admin_comment = (char *)exchange->line;
	else
		change.system_comment = (char *)exchange->line;

	changed = slurmdb_job_modify(connection, &condition, &change);
	if (!changed || slurm_list_count(changed) == 0 ||
	    slurmdb_connection_commit(connection, true) != SLURM_SUCCESS)
		return fail_in_slurm(error, "write to the job's accounting record");
	slurmdb_connection_close(&connection);
	return true;
}

bool accounting_write(const char *cluster, uint32_t job_id, const struct job_record *record,
		      enum config_field field, const char *line, GError **error)
{
	struct exchange exchange = {.cluster = cluster,
				    .job_id = job_id,
				    .field = field,
				    .record = record,
				    .line = line};
	g_autoptr(GString) reply = child_call(NULL, TIMEOUT_S, write_in_child, &exchange, error);

	return reply != NULL;
}
