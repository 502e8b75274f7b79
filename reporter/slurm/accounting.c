/* libslurm exits on a bad slurm.conf, blocks while slurmdbd is frozen, and holds a connection with
 * root's authority. So each exchange runs in a child of its own, whose exit also frees its lists.
 */
#include "reporter/slurm/accounting.h"

#include <errno.h>
#include <signal.h>
#include <slurm/slurm.h>
#include <slurm/slurmdb.h>
#include <string.h>

#include "reporter/codec/summary_writer.h"
#include "reporter/slurm/client.h"
#include "reporter/slurm/overlap.h"
#include "reporter/util/arrays.h"
#include "reporter/util/child.h"
#include "reporter/util/error.h"

#if SLURM_VERSION_NUMBER < SLURM_VERSION_NUM(23, 2, 0)
typedef struct xlist list_t;
#endif

/* Slurm's commands parse times with this. libslurm exports it, but no header declares it. */
extern time_t slurm_parse_time(const char *text, int is_past);

enum {
	MAX_WRITES = 3,
	RETRY_PAUSE_US = 300000,
	HURRIED_TIMEOUT_S = 2,
	MAX_END_OFF_S = 2, /* between the ends that slurmctld and accounting give for one job */
};

struct update {
	const struct stored_job *job;
	enum config_field field;
	const struct job_record *record;
	const char *line;
};

/* An exchange with slurmdbd consists of several messages. */
static int timeout_s(void)
{
	return 2 * client_timeout_s();
}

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
		/* Select every attempt, at any time and with its true times, but neither steps nor
		 * the other components of a heterogeneous job. */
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

/* RESOURCES is as in "1=8,2=4096,4=1", where 1 stands for CPUs. Returns 0 if they are unknown. */
static uint32_t cpus_in(const char *resources)
{
	if (!resources || !g_str_has_prefix(resources, "1="))
		return 0;
	return (uint32_t)g_ascii_strtoull(resources + strlen("1="), NULL, 10);
}

static struct job_record record_of(const slurmdb_job_rec_t *job)
{
	return (struct job_record){
		.state = job->state,
		.start_unix_s = job->start,
		.end_unix_s = job->end,
		.suspended_s = job->suspended,
		.array_job_id = job->array_job_id,
		.array_task_id = job->array_task_id,
		.has_lost_node = (job->state & JOB_STATE_BASE) == JOB_NODE_FAIL,
	};
}

static int by_submission(void *a, void *b)
{
	return ORDER((*(slurmdb_job_rec_t **)a)->submit, (*(slurmdb_job_rec_t **)b)->submit);
}

/* Returns the rows that CONDITION selects, oldest first. */
static GPtrArray *fetch_selected_rows(void *connection, slurmdb_job_cond_t *condition,
				      GError **error)
{
	list_t *found = slurmdb_jobs_get(connection, condition);
	GPtrArray *rows;

	if (!found) {
		fail_in_slurm(error, "read the job's accounting record");
		return NULL;
	}
	rows = g_ptr_array_new();
	slurm_list_sort(found, by_submission);
	for (slurmdb_job_rec_t *row; (row = slurm_list_pop(found));)
		g_ptr_array_add(rows, row);
	return rows;
}

/* Returns the rows of JOB alone, oldest first. They need filtering, since the id of an array
 * selects all its tasks. */
static GPtrArray *fetch_rows(void *connection, const struct stored_job *job, GError **error)
{
	slurmdb_job_cond_t condition = select_job(job->cluster, job->id, NO_VAL);
	GPtrArray *rows = fetch_selected_rows(connection, &condition, error);

	for (unsigned i = rows ? rows->len : 0; i-- > 0;) {
		const slurmdb_job_rec_t *row = rows->pdata[i];

		if (row->jobid != job->id || row->uid != job->uid)
			g_ptr_array_remove_index(rows, i);
	}
	return rows;
}

static bool read_in_child(const void *job, GString *reply, GError **error)
{
	void *connection = connect_to_accounting();
	g_autoptr(GPtrArray) rows = fetch_rows(connection, job, error);
	int64_t resized_start_unix_s = 0;

	if (!rows)
		return false;
	for (unsigned i = 0; i < rows->len; i++) {
		struct job_record record = record_of(rows->pdata[i]);

		/* A job that loses or gives up a node goes on in a new row, the one that sacct
		 * shows. */
		if (resized_start_unix_s)
			record.start_unix_s = resized_start_unix_s;
		resized_start_unix_s = record.state & JOB_RESIZING ? record.start_unix_s : 0;
		if (!resized_start_unix_s)
			g_string_append_len(reply, (const char *)&record, sizeof(record));
	}
	slurmdb_connection_close(&connection);
	return true;
}

GArray *accounting_read(const struct stored_job *job, GError **error)
{
	return child_call_for_array(NULL, timeout_s(), read_in_child, job,
				    sizeof(struct job_record), error);
}

/* A step's record has no time limit, and a job's has its CPU time only as the sum of its steps'. */
static struct slurm_record details_of(const char *name, uint32_t state, int32_t exit_code,
				      const char *resources, time_t start, uint32_t elapsed_s)
{
	static const char *const states[JOB_END] = {
		[JOB_COMPLETE] = "COMPLETED",  [JOB_CANCELLED] = "CANCELLED",
		[JOB_FAILED] = "FAILED",       [JOB_TIMEOUT] = "TIMEOUT",
		[JOB_NODE_FAIL] = "NODE_FAIL", [JOB_PREEMPTED] = "PREEMPTED",
		[JOB_DEADLINE] = "DEADLINE",   [JOB_OOM] = "OUT_OF_MEMORY",
	};
	uint32_t base = state & JOB_STATE_BASE;
	/* Slurm has made-up statuses for "none" and for "out of memory". */
	struct slurm_record record = {
		.wait_status =
			base == JOB_OOM ? SIGKILL : (uint32_t)CLAMP(exit_code, 0, UINT16_MAX),
		.cpus = cpus_in(resources),
		.start_unix_s = start,
		.elapsed_s = elapsed_s,
		.core_s = (double)cpus_in(resources) * elapsed_s};

	g_strlcpy(record.name, name ? name : "", sizeof(record.name));
	g_strlcpy(record.state, base < JOB_END && states[base] ? states[base] : "REQUEUED",
		  sizeof(record.state));
	return record;
}

/* Returns the record of the attempt that has ROWS: several if the job has changed its size. */
static struct slurm_record component_of(slurmdb_job_rec_t *const rows[], unsigned count)
{
	struct slurm_record sum = {0};

	for (unsigned i = 0; i < count; i++) {
		const slurmdb_job_rec_t *row = rows[i];
		struct slurm_record earlier = sum;

		sum = details_of(NULL, row->state, (int32_t)row->exitcode, row->tres_alloc_str,
				 rows[0]->start, row->elapsed);
		sum.cpus = MAX(sum.cpus, earlier.cpus);
		sum.nodes = MAX(row->alloc_nodes, earlier.nodes);
		sum.elapsed_s += earlier.elapsed_s;
		sum.core_s += earlier.core_s;
		sum.time_limit_s = row->timelimit < NO_VAL ? 60.0 * row->timelimit : 0;
	}
	return sum;
}

static void append_steps(GString *reply, const slurmdb_job_rec_t *row)
{
	for (const slurmdb_step_rec_t *step; row->steps && (step = slurm_list_pop(row->steps));) {
		struct slurm_record record =
			details_of(step->stepname, step->state, step->exitcode,
				   step->tres_alloc_str, step->start, step->elapsed);

		record.is_step = true;
		record.step = step->step_id.step_id;
		record.is_numbered = record.step <= SLURM_MAX_NORMAL_STEP_ID;
		record.cpu_s = (double)step->tot_cpu_sec + step->tot_cpu_usec / 1e6;
		if (strcmp(record.name, OVERLAP_STEP_NAME) != 0)
			g_string_append_len(reply, (const char *)&record, sizeof(record));
	}
}

/* ROWS are those of one component, oldest first. Appends the attempt that has ended nearest to
 * END_UNIX_S, and returns false if none has ended within MAX_OFF_S of it. */
static bool append_attempt(GString *reply, const GPtrArray *rows, int64_t end_unix_s,
			   int64_t max_off_s)
{
	slurmdb_job_rec_t **all = (slurmdb_job_rec_t **)rows->pdata;
	unsigned first = 0, count = 0;
	struct slurm_record component;

	for (unsigned start = 0, i = 0; i < rows->len; i++) {
		if (all[i]->state & JOB_RESIZING)
			continue;
		if (all[i]->start && all[i]->end && ABS(all[i]->end - end_unix_s) <= max_off_s) {
			max_off_s = ABS(all[i]->end - end_unix_s);
			first = start;
			count = i + 1 - start;
		}
		start = i + 1;
	}
	if (!count)
		return false;
	component = component_of(all + first, count);
	g_string_append_len(reply, (const char *)&component, sizeof(component));
	for (unsigned i = first; i < first + count; i++)
		append_steps(reply, all[i]);
	return true;
}

struct attempt_query {
	const struct stored_job *job;
	int64_t end_unix_s;
};

/* The ids of a heterogeneous job's components follow that of the first. */
static bool read_attempt_in_child(const void *data, GString *reply, GError **error)
{
	const struct attempt_query *query = data;
	const struct stored_job *job = query->job;
	void *connection = connect_to_accounting();
	slurmdb_job_cond_t condition = select_job(job->cluster, job->id, NO_VAL);
	g_autoptr(GPtrArray) all = NULL;

	condition.flags &= ~(JOBCOND_FLAG_NO_WHOLE_HETJOB | JOBCOND_FLAG_NO_STEP);
	/* slurmdbd leaves out the steps that start after this time, even if it is 0. */
	condition.usage_end = INT32_MAX;
	all = fetch_selected_rows(connection, &condition, error);
	for (uint32_t offset = 0; all; offset++) {
		g_autoptr(GPtrArray) rows = g_ptr_array_new();

		pointers_for_each(slurmdb_job_rec_t, row, all)
			if (row->uid == job->uid &&
			    (offset ? row->het_job_id == job->id && row->het_job_offset == offset
				    : row->jobid == job->id))
				g_ptr_array_add(rows, row);
		if (rows->len == 0)
			break;
		/* The other components may end at any time, but all must have ended. */
		if (!append_attempt(reply, rows, query->end_unix_s,
				    offset ? INT64_MAX : MAX_END_OFF_S)) {
			g_string_truncate(reply, 0);
			break;
		}
	}
	slurmdb_connection_close(&connection);
	return all != NULL;
}

GArray *accounting_read_attempt(const struct stored_job *job, int64_t end_unix_s, bool is_hurried,
				GError **error)
{
	return child_call_for_array(NULL, is_hurried ? HURRIED_TIMEOUT_S : timeout_s(),
				    read_attempt_in_child, &(struct attempt_query){job, end_unix_s},
				    sizeof(struct slurm_record), error);
}

/* Returns ACCOUNTING_WRITTEN if the field should be written. Slurm has no conditional write, so
 * this check comes as late as it can. */
static enum accounting_outcome check_field(void *connection, const struct update *update,
					   GError **error)
{
	g_autoptr(GPtrArray) rows = fetch_rows(connection, update->job, error);

	for (unsigned i = 0; rows && i < rows->len; i++) {
		const slurmdb_job_rec_t *row = rows->pdata[i];
		const char *comment = update->field == CONFIG_FIELD_ADMIN_COMMENT
					      ? row->admin_comment
					      : row->system_comment;

		if (row->end != update->record->end_unix_s || row->state != update->record->state)
			continue;
		if (comment && comment[0] && !summary_is_valid(comment))
			return ACCOUNTING_IS_FOREIGN;
		return g_strcmp0(comment, update->line) == 0 ? ACCOUNTING_IS_SAME
							     : ACCOUNTING_WRITTEN;
	}
	if (rows)
		fail(error, "the job's accounting record has changed");
	return ACCOUNTING_FAILED;
}

static bool modify(void *connection, const struct update *update, GError **error)
{
	const struct job_record *record = update->record;
	const char *cluster = update->job->cluster;
	g_autofree char *state = g_strdup_printf("%u", record->state);
	/* By its raw id, the last task of an array would select all the others too. */
	slurmdb_job_cond_t condition =
		record->array_job_id && record->array_task_id != NO_VAL
			? select_job(cluster, record->array_job_id, record->array_task_id)
			: select_job(cluster, update->job->id, NO_VAL);
	slurmdb_job_rec_t change = {.derived_ec = NO_VAL};
	list_t *changed;

	/* Only together with a state do the two times select by the job's end. */
	condition.state_list = list_of(state);
	condition.usage_start = condition.usage_end = record->end_unix_s;
	if (update->field == CONFIG_FIELD_ADMIN_COMMENT)
		change.admin_comment = (char *)update->line;
	else
		change.system_comment = (char *)update->line;

	changed = slurmdb_job_modify(connection, &condition, &change);
	return (changed && slurm_list_count(changed) > 0 &&
		slurmdb_connection_commit(connection, true) == SLURM_SUCCESS) ||
	       fail_in_slurm(error, "write to the job's accounting record");
}

static bool write_in_child(const void *update, GString *reply, GError **error)
{
	void *connection = connect_to_accounting();
	enum accounting_outcome outcome = check_field(connection, update, error);

	/* If two processes write at once, the database may refuse one. */
	for (int attempt = 1; outcome == ACCOUNTING_WRITTEN &&
			      !modify(connection, update, attempt < MAX_WRITES ? NULL : error);
	     attempt++) {
		if (attempt == MAX_WRITES)
			return false;
		slurmdb_connection_close(&connection);
		g_usleep(RETRY_PAUSE_US);
		connection = slurmdb_connection_get(NULL);
		outcome = check_field(connection, update, error);
	}
	if (outcome == ACCOUNTING_FAILED)
		return false;
	slurmdb_connection_close(&connection);
	g_string_append_c(reply, (char)outcome);
	return true;
}

enum accounting_outcome accounting_write(const struct stored_job *job,
					 const struct job_record *record, enum config_field field,
					 const char *line, GError **error)
{
	struct update update = {job, field, record, line};
	g_autoptr(GString) reply = child_call(NULL, timeout_s(), write_in_child, &update, error);

	return reply ? (enum accounting_outcome)reply->str[0] : ACCOUNTING_FAILED;
}

static bool parse_time_in_child(const void *text, GString *reply, GError **error)
{
	g_string_printf(reply, "%lld", (long long)slurm_parse_time(text, true));
	return true;
}

bool accounting_parse_time(const char *text, int64_t *unix_s, GError **error)
{
	g_autoptr(GString) reply = child_call(NULL, timeout_s(), parse_time_in_child, text, error);

	*unix_s = reply ? g_ascii_strtoll(reply->str, NULL, 10) : 0;
	return reply != NULL;
}
