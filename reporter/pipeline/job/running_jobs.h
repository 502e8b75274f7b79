/* Looks into all running jobs, for `mpi-profile top` without a job. That takes one request for the
 * queue, and one step in each job that is looked into (live.h), four at a time. Each job is read by
 * a child that runs as the job's user, and of which we take only a few checked figures. */
#pragma once

#include <glib.h>

#include "common/config.h"
#include "reporter/analysis/running_job.h"

/* Returns the caller's running and suspended jobs, or for root everybody's, as an array of struct
 * running_job that the caller unrefs, the largest first. Only the first MAX_LOOKS running ones are
 * looked into. Unless ONLY_ID is 0, the array has only the job with that raw id. */
GArray *running_jobs_read(const struct config *config, const char *cluster, uint32_t only_id,
			  unsigned max_looks);
