/* The cluster statistics behind `mpi-profile site`: many past jobs, added up by user, account,
 * program and so on. Jobs are added one at a time and are not kept, so the memory grows with the
 * number of groups, and not with the number of jobs.
 *
 * Jobs of different kinds (enum job_kind in past_job.h) are added up separately, because their
 * figures cannot be compared: complete, partial, with a GPU and so on. A job's "coverage" says
 * whether it was profiled fully, in part or not at all. "Core time" is CPUs times seconds, and a
 * "share" is a fraction from 0 to 1. An interned string is one from g_intern_string(), which is
 * never freed. */
#pragma once

#include "reporter/analysis/group_details.h"

/* What jobs can be grouped by. The week and the day are those of the job's end. */
enum grouping {
	BY_USER,
	BY_ACCOUNT,
	BY_PROGRAM,
	BY_PARTITION,
	BY_SIZE,
	BY_WEEK,
	BY_DAY,
	GROUPING_COUNT
};

enum {
	WORST_JOBS = 10,       /* how many of the jobs that wasted most are kept */
	JOB_SIZE_CLASSES = 32, /* class N has the jobs of over 2^(N-1) and up to 2^N CPUs */
	EFFICIENCY_BANDS = 10, /* equal parts of the range of parallel efficiency, from 0 to 1 */
};

/* The totals of the jobs of one kind in one group, such as one user's complete jobs. */
struct group {
	/* The user, account or the like; "(unknown)" for the jobs that have none. */
	const char *name;
	const char *kind_name;
	double jobs;
	double core_s; /* the core time that Slurm allocated */
	/* All NAN if the group has no jobs, or if their kind has no efficiency. */
	struct loss loss;
	struct waste waste;
	/* The shares of core_s. A job without a budget counts as unknown. NAN if core_s is 0. */
	double budget[SHARE_COUNT];
	/* The share of time spent waiting for other ranks, over the jobs that state one. It is NAN
	 * unless those jobs hold over half of the core time. */
	double wait_share;
	struct named_share calls[TOP_SHARES];	  /* the MPI functions that took most time */
	struct named_share libraries[TOP_SHARES]; /* the MPI libraries with most core time */
	/* The jobs' main findings, each with the share of the waste that is of its jobs. `finding`
	 * is the first, or NULL. */
	struct named_share findings[TOP_SHARES];
	const char *finding;
	/* Each coverage's share of the core time of the group's jobs, of whatever kind. The shares
	 * are NAN if the group has no core time. */
	double coverage[COVERAGE_COUNT];
	const struct group_details *details; /* see ALL_GROUPINGS_IN_DETAIL; or NULL */
};

/* The core time that the runs of some jobs have held, and its part outside MPI. */
struct efficiency_band {
	double held_core_s, useful_core_s;
};

/* With these groupings, the complete jobs of each user, account and program get details too. */
#define ALL_GROUPINGS_IN_DETAIL (~0U)

struct cluster_stats {
	struct period period;		  /* for the caller to set */
	const char *cluster;		  /* NULL unless all the jobs are of one cluster */
	uint64_t comments[COMMENT_COUNT]; /* jobs, by what their accounting comment holds */
	double jobs;
	double covered_core_s[COVERAGE_COUNT]; /* the allocated core time, by coverage */
	double first_end_unix_s;	       /* when the earliest job ended; 0 without jobs */
	double last_end_unix_s;		       /* when the latest job ended; 0 without jobs */
	/* The complete jobs that wasted most core time, as struct past_job, in descending order.
	 * There are at most WORST_JOBS, and none that wasted nothing. */
	GArray *worst;
	/* A histogram of the complete jobs, by size and parallel efficiency. */
	struct efficiency_band bands[JOB_SIZE_CLASSES][EFFICIENCY_BANDS];
	struct cluster_stats_sums *sums; /* private */
};

typedef struct cluster_stats cluster_stats_t;

/* Returns statistics without any job, which the caller frees with cluster_stats_free(). GROUPINGS
 * has the bit 1 << G set for each enum grouping G that will be asked for. */
struct cluster_stats *cluster_stats_new(unsigned groupings);

/* Frees STATS, which must not be NULL. g_autoptr(cluster_stats_t) calls this too. */
void cluster_stats_free(struct cluster_stats *stats);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cluster_stats_t, cluster_stats_free)

/* Adds JOB, which must have been through past_job_classify(). STATS copies what it keeps. */
void cluster_stats_add(struct cluster_stats *stats, const struct past_job *job);

/* Returns the groups that have a job of KIND, as an array of struct group that the caller unrefs.
 * They come by descending waste, then by descending core time, then by name. GROUPING must have
 * been given to cluster_stats_new(). */
GArray *cluster_stats_groups(const struct cluster_stats *stats, enum grouping grouping,
			     enum job_kind kind);

/* Returns the totals of the jobs of KIND in the group NAME, which has 0 jobs if there are none.
 * NAME must be interned, and GROUPING must have been given to cluster_stats_new(). */
struct group cluster_stats_group(const struct cluster_stats *stats, enum grouping grouping,
				 const char *name, enum job_kind kind);

/* Returns the totals of all the jobs of KIND, as a group named "total". */
struct group cluster_stats_total(const struct cluster_stats *stats, enum job_kind kind);

/* Returns the core time that Slurm allocated to all the jobs, of whatever kind. */
double cluster_stats_core_s(const struct cluster_stats *stats);

/* Returns every MPI library with its share of the core time of the jobs whose library is known. The
 * result is an array of struct named_share in descending order, which the caller unrefs. */
GArray *cluster_stats_libraries(const struct cluster_stats *stats);

/* Returns the name of GROUPING that users give to --by, such as "user". */
const char *grouping_name(enum grouping grouping);

/* Returns the interned name of the BY_SIZE group of a size class, such as "5-8 cores". */
const char *cluster_stats_size_name(unsigned size_class);

/* Returns the interned name of the group that holds a moment, in local time: "2026-W52" if GROUPING
 * is BY_WEEK, and "2026-12-25" if it is BY_DAY. */
const char *cluster_stats_time_name(enum grouping grouping, double time_unix_s);
