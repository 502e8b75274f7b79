/* Does the work on each of some items, such as users, in a child process of its own, four at a
 * time, so that no item can hold up the others. The children keep the caller's credentials and
 * descriptors.
 */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Describes the work. */
struct workers {
	/* This function does the work for ITEM, in the child. It returns the child's exit
	 * status. */
	int (*work)(uint32_t item, void *data);
	/* This function runs in the parent when a child has ended. STATUS is what work() returned,
	 * or -1 if the child was killed or could not be started. */
	void (*note_end)(uint32_t item, int status, void *data);
	void *data;  /* passed to both functions */
	int limit_s; /* the time after which a child dies of SIGALRM; 0 for no limit */
};

/* Runs one child for each of ITEMS, an array of uint32_t, and returns when all have ended. It reaps
 * any other child of the caller's that ends meanwhile. */
void workers_run(const struct workers *workers, const GArray *items);
