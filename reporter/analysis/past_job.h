/* A job that has ended, as Slurm's accounting describes it. This is what `mpi-profile list` prints
 * and what the cluster statistics add up, without reading any profile (the file with a job's full
 * measurements).
 *
 * All that is known of the job's use of MPI comes from its "summary": the one line that mpi-profile
 * wrote into the SystemComment or AdminComment of its accounting record (docs/user/formats.md).
 *
 * A "run" is one MPI_COMM_WORLD of the job, and "core time" is CPUs times seconds. A rank's "work"
 * is its time outside MPI. An interned string is one from g_intern_string(), which is never
 * freed. */
#pragma once

#include "reporter/analysis/efficiency.h"
#include "reporter/analysis/shares.h"

/* A list of the largest MPI functions or libraries has at most this many. */
enum {
	TOP_SHARES = 3,
	MAX_SLOW_NODES = 4 /* that one summary names */
};

/* An MPI function with its share of the ranks' time, or an MPI library with its share of the core
 * time. Shares are fractions from 0 to 1, but a function's can exceed 1, because the calls of all
 * threads count. */
struct named_share {
	const char *name; /* NULL in the unused elements at the end of a list */
	double share;
};

/* How far a job's figures can be compared. Only jobs of one kind are ranked against each other. The
 * kinds before KIND_UNRATED have an efficiency, and the others have none. */
enum job_kind {
	KIND_COMPLETE,	 /* every rank was seen, and finished */
	KIND_PARTIAL,	 /* it was killed, or lacks ranks */
	KIND_GPU,	 /* it had a GPU, whose activity is not measured */
	KIND_UNRATED,	 /* MPI ran, but has no efficiency: mostly runs of one rank */
	KIND_NO_MPI,	 /* it was profiled, but no MPI was seen */
	KIND_UNPROFILED, /* it has no summary, or one that says that it was not profiled */
	KIND_COUNT
};

/* How much of a job the profiler saw, whether or not the job has a GPU or an efficiency. */
enum coverage {
	COVERAGE_PROFILED,
	COVERAGE_PARTIAL,
	COVERAGE_NO_MPI,
	COVERAGE_UNPROFILED,
	COVERAGE_COUNT
};

/* The core time that one or more jobs held and lost, and their efficiency metrics, each from 0 to 1
 * (efficiency.h). If the core times are unknown, every number is NAN and the cause is NULL. */
struct loss {
	double held_core_s;
	double lost_core_s;	     /* the sum of the next two */
	double imbalance_core_s;     /* lost because the ranks' work is uneven */
	double communication_core_s; /* lost while even the busiest rank was not working */
	double parallel;
	double load_balance;
	double communication;
	/* From loss_of(), this is the larger of the two losses, "imbalance" or "communication", or
	 * NULL if nothing was lost. loss_set_cause() puts that of a finding in its place. */
	const char *cause;
};

/* The core time that one or more jobs have wasted: all of their budget (shares.h) that was neither
 * computing, unknown nor excused. Of an older summary without a budget, only the loss in MPI is
 * known, which counts under SHARE_UNKNOWN. If nothing is known, every number is NAN. */
struct waste {
	double core_s;
	double by_share_core_s[SHARE_COUNT];
	struct named_share largest[TOP_SHARES]; /* with their shares of the waste */
};

/* What tells whether two jobs have done the same, and with what. A hash is 0 if it is unknown. */
struct fingerprint {
	uint32_t arguments;  /* a hash of the names and arguments of the job's programs */
	uint32_t build;	     /* a hash of the builds of the code that has called MPI */
	double calls, bytes; /* that the ranks have communicated with */
	double read_bytes;   /* from files; NAN if unknown */
};

struct slow_node {
	const char *name; /* Slurm's; NULL in the unused elements at the end of a list */
	double slowdown;  /* its ranks' work over that on the job's median node */
};

/* How the nodes of a job compare. */
struct node_comparison {
	double count;			       /* of the nodes that were compared; 0 if none were */
	const char *left_out;		       /* the node that had no rank but rank 0, or NULL */
	struct slow_node slow[MAX_SLOW_NODES]; /* the slowest first */
};

/* A parsed summary. Its strings are interned, and what the line lacks is NULL or NAN. The program,
 * library, ranks and calls are those of the run that held the most core time. */
struct summary {
	const char *state; /* of the profile, such as "complete"; see profile_state_name() */
	const char *program;
	const char *library; /* the MPI library */
	const char *finding; /* the main reason for lost time, such as "load_imbalance" */
	double ranks;
	double seconds;	   /* the sum of the runs' durations */
	double mpi_share;  /* of the ranks' time */
	double wait_share; /* of the ranks' time, spent waiting for other ranks */
	struct loss loss;
	double budget[SHARE_COUNT];  /* the shares of the allocated core time */
	double excused[SHARE_COUNT]; /* the part of each for which the job had a good reason */
	struct named_share calls[TOP_SHARES]; /* the MPI functions that took most time */
	struct fingerprint fingerprint;
	struct node_comparison nodes;
	bool is_estimated; /* other threads, which the metrics ignore, had much of the MPI time */
	bool was_paused;   /* MPI_Pcontrol left some time out */
};

/* What a comment field of an accounting record holds. Both fields are read, and the higher of their
 * two values counts. */
enum comment {
	COMMENT_NONE,
	COMMENT_FOREIGN, /* text without our prefix, from some other program or a person */
	COMMENT_DAMAGED, /* a summary that cannot be parsed */
	COMMENT_OURS,	 /* a valid summary */
	COMMENT_COUNT
};

/* All strings are valid UTF-8. The id, the name and the nodes belong to whoever filled the struct
 * in, and the other strings are interned. */
struct past_job {
	const char *id;
	const char *name;
	const char *node_list; /* as in "n[1-4,7]"; NULL for a job of several accounting records */
	const char *cluster;
	const char *user;
	const char *account;
	const char *partition;
	const char *state; /* Slurm's, such as "TIMEOUT" */
	double start_unix_s;
	double end_unix_s;
	double elapsed_s;
	double nodes;
	double cpus;
	double core_s; /* the core time that Slurm allocated */
	bool has_gpus;
	enum comment comment;
	/* All unknown unless `comment` is COMMENT_OURS. */
	struct summary summary;
	/* past_job_classify() sets the rest. */
	struct waste waste;
	enum coverage coverage;
	enum job_kind kind;
	const char *kind_name;
	const char *notes; /* why the figures need care, such as "gpu+paused"; or NULL */
};

/* A job belongs to a period if the job ended at start_unix_s or later, and before end_unix_s. */
struct period {
	int64_t start_unix_s;
	int64_t end_unix_s;
};

/* Works out a loss from three core times: the runs' CPUs multiplied by their duration, by the
 * busiest rank's work, and by the mean rank's work. The manual calls these the sums A, B and C. */
struct loss loss_of(double held_core_s, double busiest_core_s, double useful_core_s);

/* Makes the cause of LOSS agree with FINDING, the kind of the main finding, unless that is NULL.
 * The kinds about uneven work give "imbalance", those about costly calls "communication", and any
 * other kind its own name. */
void loss_set_cause(struct loss *loss, const char *finding);

/* Returns the waste that has these parts, which are all NAN if it is unknown. */
struct waste waste_of(const double by_share_core_s[SHARE_COUNT]);

/* Returns the name under which the waste in SHARE is listed. That is share_name(), but "mpi" for
 * SHARE_UNKNOWN. */
const char *waste_name(enum share share);

/* Returns a summary in which every figure is unknown. */
struct summary summary_unknown(void);

/* Scales the core times in the summary of JOB down together if they exceed what Slurm allocated. A
 * job of several accounting records, such as a resized or heterogeneous one, needs this once the
 * records are added up. For a job of one record, summary_render() has already scaled the times. */
void past_job_limit_to_allocation(struct past_job *job);

/* Sets the waste, coverage, kind and notes of JOB from its other members. If the job was not
 * profiled or ran no MPI, its summary is set to summary_unknown(). */
void past_job_classify(struct past_job *job);

/* Returns the name of KIND that users type and read, such as "nompi". */
const char *job_kind_name(enum job_kind kind);

/* Returns the name of COVERAGE in the JSON and the metrics, such as "profiled". */
const char *coverage_name(enum coverage coverage);
