/* What root learns of the store as a whole. Each function is bounded in time, and acts as the owner
 * of whatever it opens. */
#pragma once

#include "reporter/store/queue.h"

/* Fails unless the store answers, and has its marker. */
bool store_scan_check(const char *store_dir, GError **error);

/* As store_squashes_us(). */
bool store_scan_is_root_squashed(const char *store_dir);

/* The uids that have a directory for CLUSTER and that we can act as, as an array of uint32_t. If
 * EVICTS, an entry that has taken another user's name is moved out of the way. Fails if CLUSTER is
 * NULL. */
GArray *store_scan_users(const char *store_dir, const char *cluster, bool evicts, GError **error);

/* Prunes the parts of JOB's user, and returns the jobs that are queued, or else all of them, as an
 * array of struct queue_entry. JOB's id does not matter. */
GArray *store_scan_jobs(const struct stored_job *job, bool wants_all, GError **error);

/* Takes JOB off the queue for good. */
void store_scan_abandon(const struct stored_job *job);
