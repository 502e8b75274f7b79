/* The store: the directory that all nodes share.
 *
 *   .mpi-profile-store                    the marker, without which it may just be unmounted
 *   CLUSTER.UID/JOB/                      the user's, and readable by the store's group
 *       part.*, profile.*                 see listing.h
 *       lock.TIME                         see collect/lease.h
 *   CLUSTER.UID/queue/                    see queue.h
 *
 * Root may be squashed there, so all but store_init() is meant to run as the job's user. */
#pragma once

#include <sys/types.h>

#include "reporter/model/attempts.h"

/* Anyone may add a directory, nobody remove another's, and all inherit the group. */
#define STORE_MODE 03777U

struct stored_job {
	const char *store_dir;
	const char *cluster;
	uid_t uid;
	uint32_t id; /* the raw id; the leader's, in a heterogeneous job */
};

/* An entry of the store that is named after a user. */
struct user_entry {
	uint32_t uid;
	uint32_t owner;
};

/* Makes the store, or mends its mode. GROUP may be -1 to leave the group as it is. */
bool store_init(const char *store_dir, gid_t group, GError **error);

/* Fails unless the marker is there. */
bool store_check(const char *store_dir, GError **error);

/* Whether we are root, and the file server takes us for another user. Root's own jobs then get no
 * profiles: root could not tell its files from those that others have made under that name. */
bool store_squashes_us(const char *store_dir);

/* For a job that Slurm no longer knows: fills in its uid, and its cluster if that is NULL, from the
 * directory that has its id. The caller's own job comes first. */
bool store_find_job(struct stored_job *job);

/* The path of NAME in the job's directory, or of that itself if NAME is NULL. */
char *store_path(const struct stored_job *job, const char *name);

bool store_make_job(const struct stored_job *job, GError **error);

/* The next four are about JOB's cluster or user, whatever its id. */
char *store_user_path(const struct stored_job *job);

/* Anyone can make an entry in the store, under any name. This fails unless it is the user's own,
 * with REPORTER_ERROR_NO_PROFILE if there is none. */
bool store_check_user(const struct stored_job *job, GError **error);

/* An array of struct user_entry, and one of uint32_t. */
GArray *store_list_users(const struct stored_job *job, GError **error);
GArray *store_list_jobs(const struct stored_job *job, GError **error);

/* Accepts a uid or a job id only as we would spell it. */
bool store_parse_id(const char *text, uint32_t *id);

/* Returns the ids of the entries of DIRECTORY that are named PREFIX and an id. */
GArray *store_list_ids(const char *directory, const char *prefix, GError **error);
