/* What `list` and `site` share: sacct's options for selection and output, and the reading. */
#pragma once

#include "reporter/commands/command_line.h"
#include "reporter/render/columns.h"
#include "reporter/slurm/history.h"

enum query_output {
	OUTPUT_COLUMNS,
	OUTPUT_JSON,
	OUTPUT_HTML,
	OUTPUT_PROMETHEUS,
	OUTPUT_COUNT
};

/* The options that are handed to sacct as lists. */
enum query_list {
	LIST_JOBS,
	LIST_USERS,
	LIST_ACCOUNTS,
	LIST_PARTITIONS,
	LIST_QOS,
	LIST_CLUSTERS,
	LIST_NAMES,
	LIST_NODES,
	LIST_STATES,
	LIST_COUNT
};

struct job_query {
	/* Set by the command. */
	const struct column *columns;
	const char *default_start;
	bool defaults_to_all_users;
	gboolean wants[OUTPUT_COUNT]; /* the variables of the options that choose an output */

	/* Set by job_query_parse(). */
	enum query_output output;
	struct columns_style style;
	GArray *fields;	     /* of struct selected_column, or NULL if not given */
	GArray *sort_fields; /* the same */
	unsigned kinds;	     /* a bit for each enum job_kind; 0 if not given */
	int top;	     /* 0 for all rows; -1 if not given */

	/* Set by job_query_run(). */
	struct period period;
	uint64_t comments[COMMENT_COUNT];

	/* Private. */
	char **lists[LIST_COUNT];
	char *start;
	char *end;
	char *delimiter;
	gboolean all_users;
	gboolean all_clusters;
	int min_nodes;
	int min_cpus;
	double min_core_hours;
	history_visitor *take_job;
	void *data;
};

typedef struct job_query job_query_t;
void job_query_clear(struct job_query *query);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job_query_t, job_query_clear)

/* OWN_OPTIONS are the command's, beside the shared ones. */
bool job_query_parse(struct job_query *query, char **arguments, const char *summary,
		     const GOptionEntry own_options[], GError **error);

/* Hands each job that is selected to TAKE_JOB, whatever its kind. Shows progress on a terminal. */
bool job_query_run(struct job_query *query, history_visitor *take_job, void *data, GError **error);

/* Sorts ROWS as asked, and cuts them to --top, or else to DEFAULT_TOP unless that is 0. Returns how
 * many were cut. */
unsigned job_query_arrange(const struct job_query *query, GArray *rows, int default_top);

/* Prints ROWS with the fields that were asked for, or else with DEFAULT_FIELDS. */
void job_query_print(const struct job_query *query, const GArray *rows, const char *default_fields);

/* Says on standard error how many comments were skipped, if any. */
void job_query_note_skipped(const struct job_query *query);
