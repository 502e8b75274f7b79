/* Jobs are requeued and ids wrap, so the parts under one job id may be of several attempts. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* How far a node's clock may be from the controller's. */
enum {
	ATTEMPTS_USUAL_SKEW_S = 5
};

/* When the job began and ended on one node, by that node's clock. */
struct part {
	int64_t start_unix_s;
	int64_t end_unix_s;
	bool is_lead;	 /* it holds a rank 0, and with that the resolved symbols */
	bool is_profile; /* it stands for parts that are gone */
	const char *name;
};

/* One row of Slurm's accounting. */
struct job_record {
	uint32_t state;
	int64_t start_unix_s; /* 0 while pending */
	int64_t end_unix_s;   /* 0 until it has ended */
	int64_t suspended_s;
	uint32_t array_job_id;
	uint32_t array_task_id;
	uint32_t cpus; /* 0 if unknown */
	bool has_lost_node;
};

static inline int64_t job_record_running_s(const struct job_record *record)
{
	return MAX(record->end_unix_s - record->start_unix_s - record->suspended_s, 0);
}

struct attempt {
	const struct job_record *record; /* NULL if no ended record is known for it */
	GArray *parts;			 /* of struct part, earliest first */
};

/* All the nodes of an attempt end together, and the next attempt starts after that. */
bool part_overlaps(const struct part *first, const struct part *other);

/* Groups PARTS by the ended record that contains their start, give or take clock skew. Parts that
 * have no record are grouped by overlapping in time. RECORDS may be NULL, and must outlive the
 * result. Returns struct attempts, earliest first. */
GPtrArray *attempts_of(const GArray *parts, const GArray *records);
