/* The profile of a job while it runs. The caller must be the job's user. */
#pragma once

#include "common/config.h"
#include "reporter/model/profile.h"

typedef struct live live_t;

/* Starts a step in the job with the raw id JOB_ID, which stays until live_close(). */
struct live *live_open(const struct config *config, const char *cluster, uint32_t job_id,
		       GError **error);
void live_close(struct live *live);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(live_t, live_close)

/* Asks every node. Unless WANTS_ALL, the result may lack cells, and runs that have ended. Fails
 * with REPORTER_ERROR_NO_PROFILE if no node has a spool for the job. */
struct profile *live_read(struct live *live, bool wants_all, GError **error);
