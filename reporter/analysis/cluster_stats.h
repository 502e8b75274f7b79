/* Many jobs, added up by group. Its memory grows with the number of groups, not of jobs. */
#pragma once

#include "reporter/analysis/past_job.h"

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
	WORST_JOBS = 10,
	JOB_SIZE_CLASSES = 32, /* class N has the jobs of up to 2^N CPUs */
	EFFICIENCY_BANDS = 10, /* of efficiency */
};

/* The jobs of one kind in one group. */
struct group {
	const char *name;
	const char *kind_name;
	double jobs;
	double core_s;
	struct loss loss;
	double wait_share; /* over the jobs that state one; NAN if these hold under half the core
			      time */
	struct named_share calls[TOP_SHARES];
	struct named_share libraries[TOP_SHARES];
	double coverage[COVERAGE_COUNT]; /* shares of the core time of all kinds of that name */
};

struct cluster_stats {
	struct period period;
	const char *cluster; /* NULL unless all the jobs are of one */
	uint64_t comments[COMMENT_COUNT];
	double jobs;
	double covered_core_s[COVERAGE_COUNT];
	double first_end_unix_s;
	double last_end_unix_s;
	/* These two are about complete jobs. */
	GArray *worst; /* of struct past_job, by falling loss */
	double held_core_s[JOB_SIZE_CLASSES][EFFICIENCY_BANDS];
	struct cluster_stats_sums *sums; /* private */
};

typedef struct cluster_stats cluster_stats_t;

/* GROUPINGS has a bit for each enum grouping that is wanted. */
struct cluster_stats *cluster_stats_new(unsigned groupings);
void cluster_stats_free(struct cluster_stats *stats);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cluster_stats_t, cluster_stats_free)

void cluster_stats_add(struct cluster_stats *stats, const struct past_job *job);

/* An array of struct group: by falling loss, then by falling core time, then by name. */
GArray *cluster_stats_groups(const struct cluster_stats *stats, enum grouping grouping,
			     enum job_kind kind);

/* The group of that NAME, which has no jobs if there is none. */
struct group cluster_stats_group(const struct cluster_stats *stats, enum grouping grouping,
				 const char *name, enum job_kind kind);

/* All the jobs of one kind. */
struct group cluster_stats_total(const struct cluster_stats *stats, enum job_kind kind);

double cluster_stats_core_s(const struct cluster_stats *stats);

/* Every library, with its share of the core time of the jobs that name one: an array of struct
 * portion, by falling share. */
GArray *cluster_stats_libraries(const struct cluster_stats *stats);

const char *grouping_name(enum grouping grouping);

/* The interned names of groups: "5-8 cores"; "2026-W52" or "2026-12-25", in local time. */
const char *cluster_stats_size_name(unsigned size_class);
const char *cluster_stats_time_name(enum grouping grouping, double time_unix_s);
