/* Knows the layout of the store, the directory that all nodes share. When a job ends, each of its
 * nodes puts a part there, which is the profile of that node's ranks. The parts are then merged
 * into the job's profile.
 *
 *   .mpi-profile-store     a marker; if it is missing, the store may just not be mounted
 *   CLUSTER.UID/JOB/       a job's directory: the user's, and readable by the store's group
 *       part.*, profile.*  see listing.h
 *       lock.SLOT          see pipeline/job/lease.h
 *   CLUSTER.UID/queue/     see queue.h
 *
 * The file server may map root to another user (root_squash), so call the functions that look into
 * a user's directory as that user. Any of these functions may hang with the file server;
 * pipeline/job/store_scan.h has variants with a time limit. A function that takes a GError sets it
 * when it returns false or NULL. The caller frees each path that is returned with g_free(), and
 * each array with g_array_unref(). An array may be empty, and is not in numerical order. */
#pragma once

#include <sys/types.h>

#include "reporter/model/attempts.h"

/* The mode of the store's top directory. Anyone may add a directory, nobody may remove another
 * user's, and all inherit the store's group. */
#define STORE_MODE 03777U

/* Identifies a job's directory in the store. */
struct stored_job {
	const char *store_dir;
	const char *cluster;
	uid_t uid;
	uint32_t id; /* sacct's JobIDRaw; that of the first component in a heterogeneous job */
};

/* Describes an entry CLUSTER.UID at the top of the store. */
struct user_entry {
	uint32_t uid;	/* the uid in its name */
	uint32_t owner; /* its real owner, who differs if another user has taken the name */
};

/* Creates the store, or mends its mode, its group and its marker. GROUP may be -1 to leave the
 * group as it is. Refuses a directory that holds other files and has no marker, so that a typing
 * mistake cannot open /home to everyone. */
bool store_init(const char *store_dir, gid_t group, GError **error);

/* Returns true if the store is there, which its marker shows, and else false with ERROR set. */
bool store_check(const char *store_dir, GError **error);

/* Returns whether we are root and the file server maps us to another user (root_squash). Root's own
 * jobs then get no profiles: root could not tell its files from those that others have made as that
 * other user. Returns false if the store is not there. */
bool store_squashes_us(const char *store_dir);

/* Searches the store for a job that Slurm no longer knows, by JOB's store_dir and id, and by its
 * cluster unless that is NULL. If there is one, fills in the uid and the cluster, and returns true.
 * Otherwise JOB is unchanged. Only directories that the caller may enter are searched, and a job of
 * the calling user is preferred. */
bool store_find_job(struct stored_job *job);

/* Returns the path of the file NAME in the job's directory, or of the directory if NAME is NULL. */
char *store_path(const struct stored_job *job, const char *name);

/* Creates the directories of the job and its user, unless they exist. Fails if the store is not
 * there, or if the user's directory belongs to somebody else. */
bool store_make_job(const struct stored_job *job, GError **error);

/* Returns the path of the directory of JOB's user. JOB's id is ignored. */
char *store_user_path(const struct stored_job *job);

/* Checks that the directory of JOB's user is owned by that user, since anyone can make an entry in
 * the store under any name. The error's code is REPORTER_ERROR_NO_PROFILE if the directory does not
 * exist. */
bool store_check_user(const struct stored_job *job, GError **error);

/* Returns the entries of JOB's cluster at the top of the store, as an array of struct user_entry.
 * JOB's uid and id are ignored. */
GArray *store_list_users(const struct stored_job *job, GError **error);

/* Returns the ids of all the jobs of JOB's user, as an array of uint32_t. JOB's id is ignored. The
 * error's code is REPORTER_ERROR_NO_PROFILE if the user has no directory. */
GArray *store_list_jobs(const struct stored_job *job, GError **error);

/* Parses TEXT as a uid or a job id, and returns whether it is one. Only our own spelling is
 * accepted, in decimal and without leading zeros, so that each id has one name. The maximum is
 * UINT32_MAX - 1. */
bool store_parse_id(const char *text, uint32_t *id);

/* Returns the ids of the entries in DIRECTORY whose names are PREFIX followed by an id, as an array
 * of uint32_t. DIRECTORY need not be in the store. */
GArray *store_list_ids(const char *directory, const char *prefix, GError **error);
