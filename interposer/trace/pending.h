/* Remembers, for the option `trace`, the envelope (communicator, peer and tag) of each receive in
 * progress, of each persistent request, and of each message that MPI_Mprobe or MPI_Improbe has
 * matched. A later call such as MPI_Wait is given only the handle, and needs the envelope for its
 * event (see messages.h). util/base.h explains HOT, COLD, INTERNAL and `word`. */
#pragma once

#include "interposer/messages/handles.h"
#include "interposer/rank_file/threads.h"
#include "interposer/trace/channels.h"

/* What is known of one request or message handle. */
struct pending {
	uint64_t posted_ticks; /* when it was posted, if it is a receive in progress; else 0 */
	word comm;
	uint32_t comm_id; /* see sequence_comm_id() */
	/* The other end, encoded as at RANK_PEER_FIRST; it may be RANK_PEER_ANY. It is 0 if nothing
	 * is known of the handle. */
	uint32_t peer;
	int32_t tag; /* may be RANK_TAG_ANY */
	bool is_persistent, is_send, is_cancelled;
};

/* Maps each handle to the address of its struct pending. The struct is never freed, but serves
 * again when MPI reuses the handle. */
extern INTERNAL struct handle_map pending_handles;

/* Returns the stored struct of HANDLE, or NULL if the handle has never had one. The struct of a
 * handle that has ended has the peer 0. This takes no lock. */
HOT struct pending *pending_find(word handle)
{
	return (struct pending *)handles_get(&pending_handles, handle).first;
}

/* Stores a zeroed struct for a HANDLE that has none, and returns it. Returns NULL if there is no
 * memory. */
COLD struct pending *pending_add(word handle);

/* Stores a copy of PENDING for HANDLE. If there is no memory, this calls channels_lose_count(),
 * after which no receive is numbered. */
HOT void pending_put(word handle, const struct pending *pending)
{
	struct pending *stored = pending_find(handle);

	if (likely(stored) || (stored = pending_add(handle)))
		*stored = *pending;
	else
		channels_lose_count();
}

/* A handle that the call in progress may end. As soon as MPI has freed the handle, another thread
 * may be given the same value. So what is known of the handle is moved here before the call, and is
 * put back afterwards if the handle is still valid. */
struct watched {
	struct pending *stored; /* where to put `pending` back; NULL if nothing is known */
	struct pending pending;
};

/* Makes the calling thread's scratch memory at least SIZE_BYTES large, and returns it; the old
 * contents are lost. Returns NULL if there is no memory, or the thread can get no thread slot
 * (rank_file/threads.h). */
COLD void *pending_grow_scratch(size_t size_bytes);

/* Returns at least SIZE_BYTES that the calling thread may use during one MPI call, and must not
 * free. Returns NULL if there is no memory or no thread slot. */
HOT void *pending_scratch(size_t size_bytes)
{
	const struct thread_slot *slot = this_thread.slot;

	return likely(slot && slot->scratch_bytes >= size_bytes) ? slot->scratch
								 : pending_grow_scratch(size_bytes);
}
