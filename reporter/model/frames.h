/* The code addresses and MPI calls that a run's samples and trace refer to, each by a number. */
#pragma once

#include "reporter/model/call_site.h"

#define NO_FRAME UINT32_MAX

/* These stand in a stack for frames that it lacks. */
#define FRAME_CUT "(callers unknown)"
#define FRAME_SMALL "(small parts)"

/* Code has only places, and an MPI function in a stack only a name. A traced call has both, and
 * unknown code neither. */
struct frame {
	const char *name;
	GArray *locations; /* a stack of the functions that were inlined at one address; or NULL */
};

struct frames {
	GArray *list; /* NULL until there is one */
	GHashTable *number_by_key;
};

#define frames_at(frames, number) (&g_array_index((frames)->list, struct frame, number))

static inline uint32_t frames_count(const struct frames *frames)
{
	return frames->list ? frames->list->len : 0;
}

static inline bool frame_is_mpi(const struct frame *frame)
{
	return frame->name && g_str_has_prefix(frame->name, "MPI_");
}

void frames_clear(struct frames *frames);

/* The number of that frame, which is added if it is new. NAME and PLACES may be NULL. It takes
 * over PLACES. */
uint32_t frames_add(struct frames *frames, const char *name, GArray *locations);

/* Returns the number in SUM of each frame of MORE. The caller frees it. */
uint32_t *frames_merge(struct frames *sum, const struct frames *more);
