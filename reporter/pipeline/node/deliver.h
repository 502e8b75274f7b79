/* Delivers a job that has ended. Each rank has kept its statistics in a rank file in the spool, a
 * directory on its node. Delivery turns this node's rank files into a part, the profile of this
 * node alone, and saves the part in the store, the directory that all nodes share. `mpi-profile
 * epilog` delivers a job when it ends, and `mpi-profile flush` delivers the jobs for which that
 * failed. */
#pragma once

#include "reporter/pipeline/node/ended_job.h"
#include "reporter/store/store.h"

/* Returns what identifies JOB's directory in the store at STORE_DIR. The result points to
 * STORE_DIR, without a copy. All components of a heterogeneous job share the first component's
 * directory. */
struct stored_job deliver_destination(const struct ended_job *job, const char *store_dir);

/* Saves JOB's part in the store, queues the job to have its parts merged, and removes the job's
 * files from the spool. The work is done in a child process, as the job's user and with a time
 * limit. HAS_PART is set to whether a part was stored. The call succeeds without a part if the job
 * left no data, or if another process delivered the job first. It also does if the job is root's
 * and the file server maps root to another user (root_squash); the data is then discarded.
 *
 * Returns false with ERROR set on failure, as when STORE_DIR is the empty string. The data then
 * stays in the spool, where a later call can take it. */
bool deliver(const struct ended_job *job, const char *store_dir, bool *has_part, GError **error);
