/* What a trace must remember of a request, or of a message that a probe has matched. */
#pragma once

#include "interposer/messages/handles.h"
#include "interposer/rank_file/threads.h"
#include "interposer/trace/channels.h"

struct pending {
	uint64_t posted_ticks; /* 0 unless it is a receive that is under way */
	word comm;
	uint32_t comm_id;
	uint32_t peer; /* may be RANK_PEER_ANY; 0 if the handle means nothing to us */
	int32_t tag;
	bool is_persistent, is_send, is_cancelled;
};

/* A handle keeps its memory for good, since MPI will use the handle again. */
extern INTERNAL struct handles pending_handles;

HOT struct pending *pending_find(word handle)
{
	return (struct pending *)handles_get(&pending_handles, handle).first;
}

COLD struct pending *pending_add(word handle);

HOT void pending_put(word handle, const struct pending *facts)
{
	struct pending *home = pending_find(handle);

	if (likely(home) || (home = pending_add(handle)))
		*home = *facts;
	else
		channels_lose_count();
}

/* A handle that a call may end. Once it has, another thread may be given the same one at once, so
 * its facts are taken away before the call, and put back if it has not. */
struct watched {
	struct pending *home; /* NULL if there is nothing to watch */
	struct pending facts;
};

COLD void *pending_grow_scratch(size_t size_bytes);

/* The calling thread's memory for one call, or NULL. */
HOT void *pending_scratch(size_t size_bytes)
{
	const struct seat *seat = this_thread.seat;

	return likely(seat && seat->scratch_bytes >= size_bytes) ? seat->scratch
								 : pending_grow_scratch(size_bytes);
}
