/* Compacts the jobs in the store, the directory of profiles that all nodes share. To compact a job
 * is to remove its parts, which are the profiles of single nodes, once the job's merged profile can
 * stand in for them. Parts are kept for a day after the merge, in case more arrive. */
#pragma once

#include "reporter/store/store.h"

/* Compacts each job of JOB's user that was merged at least a day ago. JOB's id is ignored. A job
 * whose profile lacks a part, or cannot be read, is queued to be merged again. Failures are not
 * reported. Call this function as JOB's user. */
void compact_jobs(const struct stored_job *job);
