/* A job that has ended, as accounting and its summary describe it. */
#pragma once

#include "reporter/analysis/efficiency.h"

enum {
	TOP_SHARES = 3
};

/* A function's share of the ranks' time, or a library's of the core time. */
struct named_share {
	const char *name; /* NULL after the last */
	double share;
};

/* Only jobs of one kind are ranked against each other. */
enum job_kind {
	KIND_COMPLETE,
	KIND_PARTIAL,
	KIND_GPU,
	KIND_UNRATED, /* MPI ran, but has no efficiency: worlds of one rank, mostly */
	KIND_NO_MPI,
	KIND_UNPROFILED,
	KIND_COUNT
};

enum coverage {
	COVERAGE_PROFILED,
	COVERAGE_PARTIAL,
	COVERAGE_NO_MPI,
	COVERAGE_UNPROFILED,
	COVERAGE_COUNT
};

/* What follows from the sums A, B and C. Where there are none, all is NAN or NULL. */
struct loss {
	double held_core_s;
	double lost_core_s;
	double imbalance_core_s;
	double communication_core_s;
	double parallel;
	double load_balance;
	double communication;
	const char *cause;
};

/* A summary line. Strings are interned. What the line lacks is NULL or NAN. */
struct summary {
	const char *state;
	const char *program;
	const char *library;
	const char *finding; /* the kind of the first */
	double ranks;
	double seconds;
	double mpi_share;
	double wait_share;
	struct loss loss;
	struct named_share calls[TOP_SHARES];
	bool is_estimated;
	bool was_paused;
};

enum comment {
	COMMENT_NONE,
	COMMENT_FOREIGN,
	COMMENT_DAMAGED,
	COMMENT_OURS,
	COMMENT_COUNT
};

/* Strings are valid UTF-8, and all but the first two are interned. */
struct past_job {
	const char *id;
	const char *name;
	const char *cluster;
	const char *user;
	const char *account;
	const char *partition;
	const char *state;
	double start_unix_s;
	double end_unix_s;
	double elapsed_s;
	double nodes;
	double cpus;
	double core_s; /* allocated */
	bool has_gpus;
	enum comment comment;
	struct summary summary;
	/* Set by past_job_classify(). */
	enum coverage coverage;
	enum job_kind kind;
	const char *kind_name;
	const char *notes; /* why its figures need care, or NULL */
};

/* Jobs count if they ended at START or later, and before END. */
struct period {
	int64_t start_unix_s;
	int64_t end_unix_s;
};

struct loss loss_of(double held_core_s, double busiest_core_s, double useful_core_s);

/* One that says nothing. */
struct summary summary_unknown(void);

/* Scales the sums down if they exceed the allocation. The writer of a summary does that only for a
 * job that has a single record. */
void past_job_fit(struct past_job *job);

void past_job_classify(struct past_job *job);

const char *job_kind_name(enum job_kind kind);
const char *coverage_name(enum coverage coverage);
