/* The files in a job's directory of the store.
 *
 *   part.START.END.lead|rest.JOB.NODE.json.gz
 *   profile.START.PARTS.json.gz    one for each attempt: its earliest part, and how many it holds
 *   profile.START.0.END.json.gz    the same once its parts have been pruned
 *
 * A profile without its parts is listed as a part itself, so that one which comes later, from a
 * node that was cut off, is merged with it. */
#pragma once

#include "reporter/store/store.h"

struct stored_profile {
	int64_t start_unix_s;
	unsigned part_count;
	const char *name;
};

/* Names are interned. */
struct job_listing {
	GArray *parts;	  /* of struct part */
	GArray *profiles; /* of struct stored_profile */
	GArray *obsolete; /* of struct part: those that an interrupted pruning has left behind */
};

typedef struct job_listing job_listing_t;

/* Returns NULL with REPORTER_ERROR_NO_PROFILE if the job has no directory. */
struct job_listing *job_listing_read(const struct stored_job *job, GError **error);
void job_listing_free(struct job_listing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(job_listing_t, job_listing_free)

/* Whether the profiles hold each part once. */
bool job_listing_is_merged(const struct job_listing *listing);

/* The name of the last attempt's profile, or NULL unless there is one and all is merged. */
const char *job_listing_latest(const struct job_listing *listing);

/* A part that starts at that time, or NULL. One that is a profile comes first. */
const struct part *part_starting_at(const GArray *parts, int64_t start_unix_s);

/* COMPONENT_ID is the node's own job id, which differs from the leader's in a heterogeneous job. */
char *part_name(const struct part *part, uint32_t component_id, const char *node);
char *attempt_profile_name(const struct attempt *attempt);

/* What the profile that starts with FIRST is called once its parts have been pruned. */
char *compacted_profile_name(const struct part *first);
