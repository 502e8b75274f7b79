/* The shares of the budget, which says where a job's core time (CPUs times seconds) went. A run is
 * one MPI_COMM_WORLD of the job. docs/user/budget.md defines the shares for users. */
#pragma once

/* A summary stores the shares in this order, so the order must not change. */
enum share {
	SHARE_COMPUTING,
	SHARE_WAITING,	    /* a rank was in MPI, and its partners had not come yet */
	SHARE_TRANSFER,	    /* a rank was in MPI, and its partners had come */
	SHARE_FILES,	    /* a rank was reading or writing, through MPI or not */
	SHARE_ASLEEP,	    /* a rank was blocked on anything else */
	SHARE_STARVED,	    /* a thread was ready, and had no CPU */
	SHARE_IDLE_CPUS,    /* a run held the CPU, and had no thread to use it */
	SHARE_OUTSIDE_RUNS, /* no run was on the CPU's node */
	SHARE_UNKNOWN,
	SHARE_COUNT
};

/* Returns the name of SHARE in the JSON and in columns, such as "idle_cpus". */
const char *share_name(enum share share);

/* Returns the heading of SHARE in a report, such as "Idle CPUs". */
const char *share_title(enum share share);

/* Returns a few words that explain SHARE in a report. */
const char *share_explanation(enum share share);
