/* Applies the administrator's config, mpi-profile.conf, to a step in our SPANK plugin: which jobs
 * are profiled without asking, and which programs never are. This file also tells the size and the
 * first component of a heterogeneous job.
 *
 * These functions read the job's environment, so they work only in slurmstepd and its tasks. */
#pragma once

#include <slurm/spank.h>

#include "common/config.h"

/* Returns whether the job is to be profiled if its user has said nothing: Default must be on, and
 * the job must match Partitions, Accounts, MinNodes and Users. The user's options are not looked
 * at. All steps of a job get the same answer; in a heterogeneous job, the first component's
 * partition and account decide. */
bool policy_selects(const struct config *config, spank_t spank);

/* Returns whether ExcludePrograms matches the base name of the step's argv[0]. Programs that a
 * script or mpirun starts are not seen here. */
bool policy_excludes_step(const struct config *config, spank_t spank);

/* Returns the job's number of nodes, summed over the components of a heterogeneous job, or 0 if it
 * is unknown. */
long policy_node_count(spank_t spank);

/* JOB_ID is the step's own job id. If it is that of a later component of a heterogeneous job,
 * returns the id of the first component, which Slurm calls the leader. Otherwise returns JOB_ID. */
uint32_t policy_leader_id(spank_t spank, uint32_t job_id);
