/* Reads the jobs that ended in a period from Slurm's accounting, through sacct, with their
 * summaries. A summary is the one line about a job's use of MPI that we keep in its SystemComment
 * or AdminComment. Jobs without a summary are read too, and no profile is opened.
 *
 * A requeued job has several attempts. Each attempt is reported once, even if the job was resized
 * or is heterogeneous, and so has several records. A job that never started is left out. */
#pragma once

#include "reporter/analysis/past_job.h"

/* A visitor receives one job. JOB, with its id, its name and its nodes, is valid only during the
 * call. */
typedef void history_visitor(const struct past_job *job, void *data);

/* Says which jobs to read, and who receives them. */
struct history {
	const char *const *options; /* sacct's options that select jobs, ending with NULL */
	const char *states;	    /* for sacct's --state; NULL for every state of an ended job */
	const char *start;	    /* for --starttime; NULL for sacct's default */
	const char *end;	    /* for --endtime; NULL for now */
	history_visitor *take_job;
	void *data; /* passed to take_job */
	/* Unless NULL, this is called a few times a second while sacct runs, with the number of
	 * records that have come so far. */
	void (*show_progress)(uint64_t record_count);
	/* history_read() sets this to start and end as Unix times. A start of NULL gives 0. */
	struct period period;
};

/* Runs sacct once, and calls take_job for each job, with the heterogeneous jobs last. There is no
 * time limit, and it is no failure if no job matches. Returns false with ERROR set on failure,
 * which may come after some jobs have been passed on. */
bool history_read(struct history *history, GError **error);
