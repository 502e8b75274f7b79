/* Applies the administrator's config to a step: which jobs are profiled without asking, and which
 * programs never are. It also tells the size and the first component of a heterogeneous job.
 *
 * These functions read the job's environment, so they work only in slurmstepd and its tasks. */
#pragma once

#include <slurm/spank.h>

#include "common/config.h"

/* Returns whether the job is profiled although its user has not asked: Default must be on, and the
 * job must match Partitions, Accounts, MinNodes and Users. All steps of a job get the same answer.
 */
bool policy_selects(const struct config *config, spank_t spank);

/* Returns whether ExcludePrograms matches the base name of the program that the step starts. */
bool policy_excludes_step(const struct config *config, spank_t spank);

/* Returns the job's number of nodes, summed over the components of a heterogeneous job, or 0 if it
 * is unknown. */
long policy_node_count(spank_t spank);

/* If JOB_ID is a later component of a heterogeneous job, returns the id of the first component,
 * which Slurm calls the leader. Otherwise returns JOB_ID. */
uint32_t policy_leader_id(spank_t spank, uint32_t job_id);
