/* The right to finish a job, which one process of the cluster has at a time.
 *
 * File locks are not to be had on every shared file system, and may outlive a dead node. So time is
 * cut into slots of ten seconds, and the holder keeps a link named lock.SLOT in the job's directory
 * for the present slot and the next. Whoever finds either taken has lost. The lease of a dead
 * holder thus lapses within twenty seconds, and clocks may differ by up to ten. */
#pragma once

#include "reporter/store/store.h"
#include "reporter/util/user.h"

enum {
	LEASE_EXPIRY_S = 20
};

/* A process of root's renews the lease, so killing the user's processes does not end it. */
struct lease {
	pid_t renewer;
	int fd; /* the keeper lets go when this is closed */
};

/* Fails with REPORTER_ERROR_BUSY if another process holds it. */
bool lease_take(struct lease *lease, const struct stored_job *job, const struct user *user,
		GError **error);

/* Returns once others can take it. */
void lease_release(struct lease *lease);
