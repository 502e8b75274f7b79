/* Names and lists the files in a job's directory of the store, the directory that all nodes share.
 * A part is the profile of one node. A job that is requeued has several attempts, and each attempt
 * gets one profile, merged from its parts. START and END are Unix times.
 *
 *   part.START.END.lead|rest.JOB.NODE.json.gz    a part; "lead" if the node had a rank 0
 *   profile.START.PARTS.json.gz      a profile, with its earliest part's start and its part count
 *   profile.START.0.END.json.gz      a compacted profile: one whose parts have been removed
 *
 * A profile without its parts is listed as a part itself, with is_profile set. A part that comes
 * later, from a node that was cut off, is then merged with that profile. The caller frees each name
 * that is returned as char *, with g_free(). No name includes the directory. */
#pragma once

#include "reporter/store/store.h"

/* Holds what the name of a profile's file says. */
struct stored_profile {
	int64_t start_unix_s;
	unsigned part_count;
	const char *name;
};

/* Holds the files of one job. Their names are interned by GLib, and so are never freed. An array
 * may be empty, but is never NULL. */
struct job_listing {
	GArray *parts;	  /* of struct part, including the profiles whose parts are gone */
	GArray *profiles; /* of struct stored_profile: the profiles not listed as parts */
	GArray *obsolete; /* of struct part: those that a compacted profile holds already */
};

typedef struct job_listing job_listing_t;

/* Lists the directory of JOB, for a caller who is that job's user or a member of the store's group.
 * The caller frees the result with job_listing_free(). Returns NULL with ERROR set on failure; the
 * code is REPORTER_ERROR_NO_PROFILE if the job has no directory. */
struct job_listing *job_listing_read(const struct stored_job *job, GError **error);

/* Frees a listing, which must not be NULL. */
void job_listing_free(struct job_listing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(job_listing_t, job_listing_free)

/* Returns whether the profiles are up to date: their part counts add up to the number of parts.
 * That is also true of a listing without any file. */
bool job_listing_is_merged(const struct job_listing *listing);

/* Returns the file name of the last attempt's profile, or NULL if there is none or the profiles are
 * not up to date. The name is never freed. */
const char *job_listing_latest(const struct job_listing *listing);

/* Returns a pointer to an element of PARTS, an array of struct part, that starts at START_UNIX_S,
 * or NULL if none does. It prefers a profile that is listed as a part. */
const struct part *part_starting_at(const GArray *parts, int64_t start_unix_s);

/* Returns the file name for the PART of NODE. COMPONENT_ID is the job id on that node, which in a
 * heterogeneous job may differ from the id that the directory is named after. */
char *part_name(const struct part *part, uint32_t component_id, const char *node);

/* Returns the file name of the profile that holds all the parts of ATTEMPT. */
char *attempt_profile_name(const struct attempt *attempt);

/* Returns the file name that a profile gets when it is compacted. FIRST is the profile's earliest
 * part. */
char *compacted_profile_name(const struct part *first);
