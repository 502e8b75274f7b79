/* Reads what the plugin has noted of a job's steps on this node (struct spool_event in
 * common/spool.h). */
#pragma once

#include "reporter/model/profile.h"

/* Adds to PART, which was collected from the job's RANKS_DIR in the spool, the node's cores and
 * memory, the steps that were profiled, and the exit codes and signals of its ranks. Without the
 * plugin's file, PART stays as it is. */
void step_events_apply(struct profile *part, const char *ranks_dir);
