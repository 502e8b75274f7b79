/* What the page of `mpi-profile site` tells about a group of jobs, such as one user's, beyond its
 * totals: which jobs wasted most, and how the waste went over time. Only jobs with complete
 * profiles are added. "Core time" is CPUs times seconds. */
#pragma once

#include "reporter/analysis/past_job.h"

/* A site has tens of thousands of groups, and which of them the page will show is known only after
 * the last job. So the next two structures are as small as the page allows. */

/* The jobs that have ended on one day, in local time. */
struct day_sums {
	GQuark day;	     /* of its name */
	uint32_t end_unix_s; /* of one of them */
	float core_s, wasted_core_s;
};

/* What a table of jobs shows of a struct past_job. It owns its id and its name. */
struct brief_job {
	const char *id, *name, *cluster, *user, *program, *finding, *notes;
	double cpus, elapsed_s, efficiency, wasted_core_s;
	struct named_share wasted_on[TOP_SHARES];
};

struct group_details {
	GArray *worst; /* of struct brief_job, in descending order of waste */
	GArray *days;  /* of struct day_sums, in no particular order */
};

/* Returns an empty array of struct past_job, which owns their ids and names. */
GArray *worst_jobs_new(void);

/* Keeps in WORST copies of the LIMIT jobs that wasted most, in descending order, but of none that
 * wasted nothing. */
void worst_jobs_offer(GArray *worst, const struct past_job *job, unsigned limit);

struct group_details *group_details_new(void);

/* Ignores NULL. */
void group_details_free(struct group_details *details);

/* DAY is the name of the day on which JOB ended. */
void group_details_add(struct group_details *details, const struct past_job *job, const char *day);
