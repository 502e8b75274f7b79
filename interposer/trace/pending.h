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
extern INTERNAL struct handle_map pending_handles;

HOT struct pending *pending_find(word handle)
{
	return (struct pending *)handles_get(&pending_handles, handle).first;
}

COLD struct pending *pending_add(word handle);

HOT void pending_put(word handle, const struct pending *pending)
{
	struct pending *stored = pending_find(handle);

	if (likely(stored) || (stored = pending_add(handle)))
		*stored = *pending;
	else
		channels_lose_count();
}

/* A handle that a call may end. Once it has, another thread may be given the same one at once, so
 * its facts are taken away before the call, and put back if it has not. */
struct watched {
	struct pending *stored; /* NULL if there is nothing to watch */
	struct pending pending;
};

COLD void *pending_grow_scratch(size_t size_bytes);

/* The calling thread's memory for one call, or NULL. */
HOT void *pending_scratch(size_t size_bytes)
{
	const struct thread_slot *slot = this_thread.slot;

	return likely(slot && slot->scratch_bytes >= size_bytes) ? slot->scratch
								 : pending_grow_scratch(size_bytes);
}
