/* Which steps the site's config selects. For slurmstepd. */
#pragma once

#include <slurm/spank.h>

#include "common/config.h"

/* Whether a job that has not asked is profiled. All the steps of a job get the same answer. */
bool policy_selects(const struct config *config, spank_t spank);

/* Whether the site excludes the program that the step starts. */
bool policy_excludes_step(const struct config *config, spank_t spank);

/* Over all the components of a heterogeneous job. 0 if it is unknown. */
long policy_node_count(spank_t spank);

/* The id of the first component, if JOB_ID is a later one of a heterogeneous job. Else JOB_ID. */
uint32_t policy_leader_id(spank_t spank, uint32_t job_id);
