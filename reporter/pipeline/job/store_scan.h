/* Lets root examine and tidy the whole store, the directory of profiles that all nodes share, for
 * the commands `flush`, `prune` and `check`. Each function works in a child process with a time
 * limit, since the file server may hang. Below the top of the store, that child runs as the owner
 * of what it opens. An array that is returned may be empty, and the caller frees it with
 * g_array_unref().
 *
 * To merge a job is to make its profile from its parts, the profiles of its nodes. Each user has a
 * queue in the store of the jobs that wait to be merged (store/queue.h). */
#pragma once

#include "reporter/store/queue.h"

/* Returns true if the store answers in time and `mpi-profile init` has set it up, and else false
 * with ERROR set. */
bool store_scan_check(const char *store_dir, GError **error);

/* Returns whether we are root and the file server maps us to another user (root_squash). Returns
 * false if the store does not answer. */
bool store_scan_is_root_squashed(const char *store_dir);

/* Returns the uids of the users who have a directory for CLUSTER in the store, as an array of
 * uint32_t. For a caller who is not root, the array holds at most the caller. A directory or file
 * that one user has made under another's name is never listed. With EVICTS, it is renamed to get it
 * out of the way, unless root owns it. Returns NULL with ERROR set on failure, or if CLUSTER is
 * NULL. */
GArray *store_scan_users(const char *store_dir, const char *cluster, bool evicts, GError **error);

/* Removes the parts that the jobs of JOB's user no longer need (compact.h), and then returns that
 * user's jobs that are queued for merging, as an array of struct queue_entry. With WANTS_ALL, it
 * returns all the user's jobs, each with the age 0. JOB's id is ignored. Returns NULL with ERROR
 * set on failure. */
GArray *store_scan_jobs(const struct stored_job *job, bool wants_all, GError **error);

/* Gives up merging JOB: its entry in the queue is changed to "done". A failure is not reported. */
void store_scan_abandon(const struct stored_job *job);
