/* Does each user's share of some work in a child process of its own, four at a time, so that no
 * user can hold up the others. The children keep the caller's credentials and descriptors.
 * `mpi-profile flush` works in this way. */
#pragma once

#include <glib.h>
#include <sys/types.h>

/* Describes the work. */
struct workers {
	/* This function does the work for the user UID, in the child. It returns the child's exit
	 * status. */
	int (*work)(uid_t uid, void *data);
	/* This function runs in the parent when a child has ended. STATUS is what work() returned,
	 * or -1 if the child was killed or could not be started. */
	void (*note_end)(uid_t uid, int status, void *data);
	void *data;  /* passed to both functions */
	int limit_s; /* the time after which a child dies of SIGALRM; 0 for no limit */
};

/* Runs one child for each of UIDS, an array of uint32_t, and returns when all have ended. It reaps
 * any other child of the caller's that ends meanwhile. */
void workers_run(const struct workers *workers, const GArray *uids);
