/* The table of frames of a run (one MPI_COMM_WORLD). Here a frame is a code address, an MPI
 * function, or both. The run's stack samples (the job option `sample`) and its recorded calls (the
 * option `trace`) refer to frames by their index in this table, so that each address is stored, and
 * looked up in the debug information, only once. */
#pragma once

#include "reporter/model/call_site.h"

/* An index that refers to no frame. */
#define NO_FRAME UINT32_MAX

/* The names of two frames that stand in for others: for the outer frames of a stack that could not
 * be unwound, and for callees that took too little time to be kept. */
#define FRAME_CUT "(callers unknown)"
#define FRAME_SMALL "(small parts)"
/* The name of the frame that stands for our own code. Like an MPI function, it is no part of the
 * program, and neither is what it calls. */
#define FRAME_PROFILER "(profiler)"

/* A frame of a sampled stack has either a name or locations, or neither if its code is unknown. The
 * frame of a traced call has the name of the MPI function and, unless the caller's address is
 * unknown, the locations of the call. */
struct frame {
	const char *name; /* an MPI function, one of the names above, or NULL */
	/* An array of struct location for the one address: first the function that holds the
	 * address, then each function into which that was inlined. It is NULL, and never empty, if
	 * the frame has no address. */
	GArray *locations;
};

/* An empty table is all zero. */
struct frames {
	GArray *list;		   /* of struct frame */
	GHashTable *number_by_key; /* private */
};

/* Gives a pointer to the frame whose index is NUMBER. */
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

/* Returns the innermost location of FRAME, which is all zero if the frame has no address. */
static inline const struct location *frame_location(const struct frame *frame)
{
	static const struct location unknown;

	return frame->locations ? stack_frame(frame->locations, 0) : &unknown;
}

/* Frees all frames, which leaves an empty table. */
void frames_clear(struct frames *frames);

/* Returns the index of the frame that has NAME and the address of LOCATIONS, and adds the frame if
 * it is new. Either argument may be NULL, for a frame without a name or without an address. NAME is
 * not copied. The table takes over the caller's reference to LOCATIONS. */
uint32_t frames_add(struct frames *frames, const char *name, GArray *locations);

/* Adds the frames of MORE to SUM. Returns an array that maps each index in MORE to the index of the
 * same frame in SUM. The caller frees the array with g_free(). It is NULL if MORE is empty. */
uint32_t *frames_merge(struct frames *sum, const struct frames *more);
