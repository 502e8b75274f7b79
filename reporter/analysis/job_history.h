/* Holds each of a user's jobs against others, for `mpi-profile history`. Jobs are "comparable" if
 * they have the same user, program, size and arguments, and have made nearly the same number of MPI
 * calls with nearly the same bytes. docs/user/history.md has the rules. */
#pragma once

#include "reporter/analysis/past_job.h"

enum {
	HISTORY_MAX_JOBS = 20000,  /* only the latest are kept */
	HISTORY_MIN_COMPARABLE = 3 /* so many other jobs it takes to say what is usual */
};

/* A number that is unknown is NAN, and a text is NULL. */
struct history_entry {
	struct past_job job;
	/* A letter or two that comparable jobs share, within their program and size. It is
	 * NULL for a job that cannot be compared. */
	const char *input;
	/* The time that was compared, which is that of its MPI runs unless only the whole job was
	 * slower, and the median of comparable jobs. */
	double time_s, usual_s;
	double slowdown;  /* its own time over that */
	double is_slower; /* 1 or 0 */
	/* The rest is only for a job that is slower. */
	const char *grown_name;	     /* the share_name() of `grown` */
	enum share grown;	     /* the share of the budget that explains most of the delay */
	double grown_s[SHARE_COUNT]; /* by how much each share has lengthened the job */
	const char *differs;	     /* what else differs, as in "build+nodes" */
	char *differences;	     /* the same in sentences */
};

struct job_history {
	GArray *entries;	     /* of struct history_entry */
	uint64_t dropped;	     /* how many older jobs have been left out */
	double dropped_until_unix_s; /* the start of the latest of them */
};

typedef struct job_history job_history_t;

/* Returns a history without jobs, which the caller frees with job_history_clear(). */
struct job_history job_history_new(void);
void job_history_clear(struct job_history *history);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job_history_t, job_history_clear)

/* Adds a copy of JOB, which must have a program. */
void job_history_add(struct job_history *history, const struct past_job *job);

/* Sorts the entries by user, program, size and time, and fills them in. */
void job_history_compare(struct job_history *history);

/* Returns how many of the sorted entries, from the index FIRST on, are of one user, program and
 * size. */
unsigned job_history_series_length(const struct job_history *history, unsigned first);
