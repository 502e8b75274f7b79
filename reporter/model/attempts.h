/* Sorts the parts of a job into attempts. A part is the file with one node's share of the job's MPI
 * profile, and an attempt is one execution of the job. Slurm requeues jobs under the same id, and
 * its ids wrap round, so the parts that are stored under one job id may be of several attempts,
 * each of which gets its own profile. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "reporter/util/arrays.h"

/* How far, in seconds, a node's clock is usually allowed to be from the controller's. */
enum {
	ATTEMPTS_USUAL_SKEW_S = 5
};

/* What the file name of a part tells about it. */
struct part {
	int64_t start_unix_s; /* when the job began on its node, by that node's clock */
	int64_t end_unix_s;
	/* The node had a rank 0, and so has looked up the source lines of the program's calls. This
	 * is also true if is_profile is. */
	bool is_lead;
	bool is_profile;  /* the file is a merged profile, standing in for its removed parts */
	const char *name; /* of the file */
};

/* One record of the job in Slurm's accounting. There is at least one for each attempt. */
struct job_record {
	uint32_t state;	      /* libslurm's enum job_states, with its flag bits */
	int64_t start_unix_s; /* 0 while the job is pending */
	int64_t end_unix_s;   /* 0 until it has ended */
	int64_t suspended_s;
	/* As libslurm has them: outside a job array, the job id is 0 and the task id is NO_VAL. */
	uint32_t array_job_id;
	uint32_t array_task_id;
	/* The state is NODE_FAIL. */
	bool has_lost_node;
};

struct attempt {
	const struct job_record *record; /* NULL if accounting has no ended record for it */
	GArray *parts;			 /* of struct part, earliest first */
};

/* Returns whether the part OTHER began no later than ATTEMPTS_USUAL_SKEW_S after the part FIRST
 * ended. FIRST must be the one that began first. Such parts are of one attempt, since the next
 * attempt starts only after all nodes have ended. */
bool part_overlaps(const struct part *first, const struct part *other);

/* Groups PARTS, an array of struct part, into attempts. A part belongs to the ended record in
 * RECORDS whose period holds its start, allowing for clock skew. Parts without such a record are
 * grouped by whether they overlap in time. RECORDS is an array of struct job_record, or NULL if
 * accounting has none, and must outlive the result.
 *
 * Returns an array of struct attempt, earliest first, which is empty if PARTS is. The caller frees
 * the array and its attempts with g_ptr_array_unref(). */
GPtrArray *attempts_of(const GArray *parts, const GArray *records);
