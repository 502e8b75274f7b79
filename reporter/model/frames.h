/* A run's table of frames. A frame is a code address, an MPI function, or both. The stack samples
 * and the trace events of a run refer to frames by their index in this table, so that each address
 * is stored, and looked up in the debug information, only once. */
#pragma once

#include "reporter/model/call_site.h"

/* An index that refers to no frame. */
#define NO_FRAME UINT32_MAX

/* The names of two frames that stand in for others: for the outer frames of a stack that could not
 * be unwound, and for callees that took too little time to be kept. */
#define FRAME_CUT "(callers unknown)"
#define FRAME_SMALL "(small parts)"

/* A frame of a sampled stack has either a name or locations, or neither if its code is unknown. The
 * frame of a traced call has both: the MPI function, and where that was called. */
struct frame {
	const char *name; /* an MPI function, one of the two names above, or NULL */
	/* A call stack with the address's own function and those that it was inlined into, or NULL.
	 */
	GArray *locations;
};

/* An empty table is all zero. */
struct frames {
	GArray *list;		   /* of struct frame */
	GHashTable *number_by_key; /* private */
};

/* Gives a pointer to the frame with that index. */
#define frames_at(frames, number) (&g_array_index((frames)->list, struct frame, number))

/* Returns how many frames the table has. */
static inline uint32_t frames_count(const struct frames *frames)
{
	return frames->list ? frames->list->len : 0;
}

/* Returns whether FRAME is named after an MPI function. */
static inline bool frame_is_mpi(const struct frame *frame)
{
	return frame->name && g_str_has_prefix(frame->name, "MPI_");
}

/* Frees all frames, which leaves an empty table. */
void frames_clear(struct frames *frames);

/* Returns the index of the frame with that NAME and those LOCATIONS, and adds it if it is new.
 * Either may be NULL. The table takes over the caller's reference to LOCATIONS. */
uint32_t frames_add(struct frames *frames, const char *name, GArray *locations);

/* Adds the frames of MORE to SUM. Returns an array that maps each index in MORE to the index of the
 * same frame in SUM. The caller frees it. */
uint32_t *frames_merge(struct frames *sum, const struct frames *more);
