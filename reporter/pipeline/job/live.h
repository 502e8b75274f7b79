/* Reads the profile of a job while it runs, for `mpi-profile top` and `show`. It starts a step in
 * the job, with one task on each node. Each task reads its node's rank files, the files in which
 * the ranks keep their statistics (pipeline/node/snapshot.h). The tasks' answers are then merged.
 * The caller must be the job's user. */
#pragma once

#include "common/config.h"
#include "reporter/model/profile.h"

typedef struct live live_t;

/* Starts the step. JOB_ID is sacct's JobIDRaw; for a heterogeneous job, it must be that of the
 * first component, and each component gets a step. The step stays until live_close(), so that
 * repeated reads add no further steps to the job. Returns NULL with ERROR set if Slurm does not
 * list the job, or srun cannot be started. If srun fails later, live_read() tells. */
struct live *live_open(const struct config *config, const char *cluster, uint32_t job_id,
		       GError **error);

/* Does the same without asking Slurm for the job's COMPONENTS, an array of struct job_component. */
struct live *live_open_components(const struct config *config, const char *cluster, uint32_t job_id,
				  const GArray *components, GError **error);

/* Ends the step, and frees LIVE, which must not be NULL. */
void live_close(struct live *live);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(live_t, live_close)

/* Asks every node, and returns the merged profile, which the caller frees with profile_free().
 * After 20 seconds of silence, it gives up on the nodes that have not answered, and sets
 * has_lost_node in the profile. Without WANTS_ALL, the call is cheaper, but the profile lacks
 * per-rank statistics, stack samples and traces, and may lack the runs (MPI_COMM_WORLDs) that have
 * ended.
 *
 * Returns NULL with ERROR set if no node has sent a profile. The code is REPORTER_ERROR_NO_PROFILE
 * if all nodes have answered that no step of the job was profiled. */
struct profile *live_read(struct live *live, bool wants_all, GError **error);
