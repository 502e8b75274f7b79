/* Doing each user's share of some work in a process of its own, so that no user holds up another.
 */
#pragma once

#include <glib.h>
#include <sys/types.h>

struct workers {
	/* Runs in a forked child, and returns that child's exit status. */
	int (*work)(uid_t uid, void *data);
	/* Runs in the caller. STATUS is what work() returned, or -1 if it did not get that far. */
	void (*note_end)(uid_t uid, int status, void *data);
	void *data;
	int limit_s; /* after which a child is killed; 0 for never */
};

/* Works for each of UIDS, an array of uint32_t, a few at a time. Returns when all have ended. */
void workers_run(const struct workers *workers, const GArray *uids);
