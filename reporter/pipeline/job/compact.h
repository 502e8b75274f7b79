/* Parts are kept for a day, in case that more arrive. Then the profile alone stands for them. */
#pragma once

#include "reporter/store/store.h"

/* As the user of JOB, whose id does not matter: removes the parts of each job that was finished a
 * day ago. A job whose profile lacks a part, or cannot be read, is queued to be finished again. */
void compact_jobs(const struct stored_job *job);
