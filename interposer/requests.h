/* The payload of each persistent request, which is counted whenever the request is started.
 *
 * REQUESTS is the address of a handle, or of an array of them, as the program passed it. */
#pragma once

#include "interposer/base.h"

/* With 0 bytes, the request is forgotten. */
void requests_note(word request, uint64_t bytes);

enum {
	STARTING_USUAL_COUNT = 128
};

/* Open MPI may put a new handle in the place of one that it starts. */
struct starting {
	word requests;
	int count;
	word *handles; /* as they were */
	word usual_handles[STARTING_USUAL_COUNT];
	uint64_t bytes;
};

/* These take no lock, unless a handle has changed. The second returns the requests' bytes. */
void requests_before_start(struct starting *starting, int count, word requests);
uint64_t requests_after_start(struct starting *starting);
