/* The store: the directory that all nodes share.
 *
 *   .mpi-profile-store                    the marker, without which it may just be unmounted
 *   CLUSTER.UID/JOB/                      the user's, and readable by the store's group
 *       part.START.END.lead|rest.JOB.NODE.json.gz
 *       lock.TIME/
 *       profile.START.PARTS.json.gz       one for each attempt: its earliest part, and how many
 *
 * Root may be squashed there, so all but store_init() is meant to run as the job's user. */
#pragma once

#include <sys/types.h>

#include "reporter/model/attempts.h"

struct stored_job {
	const char *store_dir;
	const char *cluster;
	uid_t uid;
	uint32_t id; /* the raw id; the leader's, in a heterogeneous job */
};

struct stored_profile {
	int64_t start_unix_s;
	unsigned part_count;
	const char *name;
};

/* What a job's directory holds. Names are interned. */
struct job_listing {
	GArray *parts;	  /* of struct part */
	GArray *profiles; /* of struct stored_profile */
};

typedef struct job_listing job_listing_t;
void job_listing_free(struct job_listing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(job_listing_t, job_listing_free)

/* Makes the store, or mends its mode. GROUP may be -1 to leave the group as it is. */
bool store_init(const char *store_dir, gid_t group, GError **error);

/* Fails unless the marker is there. */
bool store_check(const char *store_dir, GError **error);

/* For a job that Slurm no longer knows: fills in its uid, and its cluster if that is NULL, from the
 * directory that has its id. The caller's own job comes first. */
bool store_find_job(struct stored_job *job);

/* The path of NAME in the job's directory, or of that itself if NAME is NULL. */
char *store_path(const struct stored_job *job, const char *name);

bool store_make_job(const struct stored_job *job, GError **error);

/* Returns NULL with REPORTER_ERROR_NO_PROFILE if the job has no directory. */
struct job_listing *store_list_job(const struct stored_job *job, GError **error);

/* COMPONENT_ID is the node's own job id, which differs from the leader's in a heterogeneous job. */
char *store_part_name(const struct part *part, uint32_t component_id, const char *node);
char *store_profile_name(const struct attempt *attempt);

/* Whether the caller has won the right to finish the job. A lock lapses within ten seconds of
 * TIME, so one that a dead node holds stops nobody for long. */
bool store_lock(const struct stored_job *job, int64_t time_unix_s);
void store_unlock(const struct stored_job *job, int64_t time_unix_s);
