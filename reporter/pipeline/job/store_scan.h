/* Lets root examine and tidy the whole store, for `flush`, `prune` and `check`. Each function works
 * in a child process with a time limit, since the file server may hang. Below the top of the store,
 * that child runs as the owner of what it opens. The caller frees each array that is returned. */
#pragma once

#include "reporter/store/queue.h"

/* Returns false with ERROR set unless the store answers, and has been initialised. */
bool store_scan_check(const char *store_dir, GError **error);

/* Returns whether we are root and the file server maps us to another user. Returns false if the
 * store does not answer. */
bool store_scan_is_root_squashed(const char *store_dir);

/* Returns the users who have a directory for CLUSTER in the store, as an array of uint32_t. For a
 * caller who is not root, it holds only the caller. With EVICTS, an entry that one user has made
 * under another's name is renamed, to get it out of the way. Returns NULL with ERROR set on
 * failure, or if CLUSTER is NULL. */
GArray *store_scan_users(const char *store_dir, const char *cluster, bool evicts, GError **error);

/* Compacts the jobs of JOB's user (compact.h), and then returns that user's jobs that are queued
 * for merging, as an array of struct queue_entry. With WANTS_ALL, it returns all the user's jobs,
 * each with the age 0. JOB's id is ignored. Returns NULL with ERROR set on failure. */
GArray *store_scan_jobs(const struct stored_job *job, bool wants_all, GError **error);

/* Gives up merging JOB: its entry in the queue is changed to "done". */
void store_scan_abandon(const struct stored_job *job);
