/* Reads the profile of a job while it runs, for `mpi-profile top` and `show`. It starts a step in
 * the job with one task on each node, which reads the rank files there (pipeline/node/snapshot.h),
 * and merges the tasks' answers. The caller must be the job's user. */
#pragma once

#include "common/config.h"
#include "reporter/model/profile.h"

typedef struct live live_t;

/* Starts the step in the job with the raw id JOB_ID. It stays until live_close(), so that repeated
 * reads add only one step to the job. Returns NULL with ERROR set on failure. */
struct live *live_open(const struct config *config, const char *cluster, uint32_t job_id,
		       GError **error);

/* Ends the step, and frees LIVE. */
void live_close(struct live *live);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(live_t, live_close)

/* Asks every node, and returns the merged profile, which the caller frees. If a node does not
 * answer, the profile has has_lost_node set. Without WANTS_ALL, it is cheaper, but lacks per-rank
 * statistics, stack samples and traces, and may lack runs that have ended.
 *
 * Returns NULL with ERROR set if no node has sent anything. The code is REPORTER_ERROR_NO_PROFILE
 * if all have answered that no step of the job was profiled. */
struct profile *live_read(struct live *live, bool wants_all, GError **error);
