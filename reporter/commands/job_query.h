/* Implements what the commands `list`, `site`, `history` and `nodes` share. They take sacct's
 * options for selecting jobs and for the output, read those jobs with their summaries from
 * accounting, and print rows: one for each job, group of jobs or node. A command fills in the first
 * members of a struct job_query, and calls job_query_parse(), job_query_run() and then the
 * functions that print.
 *
 * A job's summary is the one line about its use of MPI that we keep in the SystemComment or the
 * AdminComment of its accounting record. */
#pragma once

#include "reporter/commands/command_line.h"
#include "reporter/render/columns.h"
#include "reporter/slurm/history.h"

/* The forms of output. Each but the first has an option, whose variable is in the array `wants`. */
enum query_output {
	OUTPUT_COLUMNS, /* aligned, parsable or CSV, as the member `style` says */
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
	LIST_STATES, /* must be the last: history_read() takes it apart from the others */
	LIST_COUNT
};

struct job_query {
	/* The command sets these, and zeroes all the rest. */
	const struct column *columns; /* the fields that its rows have */
	const char *default_start;    /* for sacct, if neither --starttime nor --jobs is given */
	bool defaults_to_all_users;

	/* job_query_parse() sets these. */
	gboolean wants[OUTPUT_COUNT]; /* a command's own options may point here too */
	char **operands;
	enum query_output output;
	struct columns_style style;
	GArray *fields;	     /* --format, as struct selected_column; NULL if not given */
	GArray *sort_fields; /* --sort, as struct selected_column; NULL if not given */
	unsigned kinds;	     /* --kind, with the bit 1 << K for each job_kind K; 0 if not given */
	int top;	     /* --top: 0 for all rows; -1 if not given */

	/* job_query_run() sets these. */
	struct period period;
	/* This counts the selected jobs by what their comment fields hold: nothing, another tool's
	 * text, a damaged summary or a valid one. */
	uint64_t comments[COMMENT_COUNT];

	/* The rest is private. */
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

/* Frees what QUERY holds, but not QUERY itself. */
void job_query_clear(struct job_query *query);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job_query_t, job_query_clear)

/* Parses ARGUMENTS, which start with the command's name. The options in SYNTAX are the command's
 * own, to which this adds the shared ones, and the names of its fields. Returns false with ERROR
 * set if an option is wrong. */
bool job_query_parse(struct job_query *query, char **arguments, struct command_syntax syntax,
		     GError **error);

/* Returns whether the output is aligned and has headings, and so is not read by a script. */
bool job_query_is_for_people(const struct job_query *query);

/* Returns whether --kind, if it was given, lets JOB through. */
bool job_query_wants_kind(const struct job_query *query, const struct past_job *job);

/* Runs sacct, and calls TAKE_JOB with DATA for each selected job, whether or not the job has a
 * summary. This function does not apply --kind, which is left to the command. It shows its progress
 * if standard error is a terminal. Returns false with ERROR set on failure. */
bool job_query_run(struct job_query *query, history_visitor *take_job, void *data, GError **error);

/* Sorts ROWS by --sort, if that was given, and keeps the first rows, as many as --top says. Without
 * --top, it keeps DEFAULT_TOP rows, or all if DEFAULT_TOP is 0. Returns how many rows were
 * dropped. */
unsigned job_query_arrange(const struct job_query *query, GArray *rows, int default_top);

/* Prints ROWS as columns on standard output, with the fields of --format, or else with
 * DEFAULT_FIELDS, which is a list with commas, like the value of --format. */
void job_query_print(const struct job_query *query, const GArray *rows, const char *default_fields);

/* Says on standard error how many jobs had another tool's text or a damaged summary in their
 * comment fields. Prints nothing if no job had. */
void job_query_note_skipped(const struct job_query *query);
