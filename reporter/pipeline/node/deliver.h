/* From a node's spool to the store. */
#pragma once

#include "reporter/pipeline/node/ended_job.h"
#include "reporter/store/store.h"

/* Where JOB goes in the store at STORE_DIR. */
struct stored_job deliver_destination(const struct ended_job *job, const char *store_dir);

/* Reduces JOB's rank files, as its user, puts the part in the store, and empties the spool. On
 * failure, as when STORE_DIR is empty, the data stays in the spool and a later call can take it.
 * HAS_PART is false if there was nothing to tell, or somebody else was quicker. */
bool deliver(const struct ended_job *job, const char *store_dir, bool *has_part, GError **error);
