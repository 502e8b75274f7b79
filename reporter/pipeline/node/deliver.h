/* Delivers a job that has ended: turns its rank files in the node's spool into a part, the profile
 * of this node alone, and saves that in the shared store. The epilog does this, and `mpi-profile
 * flush` for whatever the epilog could not deliver. */
#pragma once

#include "reporter/pipeline/node/ended_job.h"
#include "reporter/store/store.h"

/* Returns the place of JOB in the store at STORE_DIR. */
struct stored_job deliver_destination(const struct ended_job *job, const char *store_dir);

/* Saves JOB's part in the store, queues the job for merging, and removes it from the spool. The
 * work is done in a child process, as the job's user and with a time limit. HAS_PART is set to
 * whether a part was stored. It is false if the job left no data, if another process delivered it
 * first, or for a job of root's in a store that squashes root.
 *
 * Returns false with ERROR set on failure, as when STORE_DIR is the empty string. The data then
 * stays in the spool, where a later call can take it. */
bool deliver(const struct ended_job *job, const char *store_dir, bool *has_part, GError **error);
