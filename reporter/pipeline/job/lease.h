/* Provides the lease on a job: a lock that expires by itself, and lets one process of the cluster
 * at a time merge the profiles of the job's nodes (merge_job.h). The lock is in the store, the
 * directory of profiles that all nodes share.
 *
 * File locks are not available on every shared file system, and may outlive a dead node. So time is
 * cut into slots of ten seconds, and the holder keeps a symbolic link named lock.SLOT in the job's
 * directory for the present slot and the next. A process that finds either taken does not get the
 * lease. The lease of a dead holder thus expires within LEASE_EXPIRY_S, and the nodes' clocks may
 * differ by up to ten seconds. */
#pragma once

#include "reporter/store/store.h"
#include "reporter/util/user.h"

enum {
	LEASE_EXPIRY_S = 20
};

/* Represents a lease that we hold. A child process renews it. That child keeps our own credentials,
 * normally root's, so killing the user's processes does not end the lease. */
struct lease {
	pid_t renewer;
	int fd; /* a pipe to the renewer; closing the pipe makes the renewer release the lease */
};

/* Takes the lease on JOB without waiting, and fills in LEASE. The links are made as USER. Returns
 * false with ERROR set on failure; the code is REPORTER_ERROR_BUSY if another process holds the
 * lease. If the links cannot be made for any other reason, as in a full store, the lease is granted
 * all the same: it is better that two processes merge the job than none. */
bool lease_take(struct lease *lease, const struct stored_job *job, const struct user *user,
		GError **error);

/* Releases LEASE, and returns once other processes can take it. */
void lease_release(struct lease *lease);
