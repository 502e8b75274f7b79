/* The peer of each request, and the payload of each persistent one.
 *
 * REQUESTS is the address of a handle, or of an array of them, as the program passed it. */
#pragma once

#include "interposer/messages/peers.h"
#include "interposer/rank_file/sizes.h"

enum {
	REQUEST_SLOT_BITS = 12,
	BATCH_INLINE_COUNT = 128
};

/* The lower half of a handle, and its peer. Every call that makes a request overwrites one slot,
 * so nothing has to be done when a request ends. One that is pushed out has an unknown peer. */
extern INTERNAL uint64_t request_slots[1 << REQUEST_SLOT_BITS];

HOT uint64_t *requests_slot(word handle)
{
	return &request_slots[hash_slot_32(handle, REQUEST_SLOT_BITS)];
}

HOT void requests_set_peer(word handle, uint32_t peer)
{
	__atomic_store_n(requests_slot(handle), (uint64_t)handle << 32 | peer, __ATOMIC_RELAXED);
}

HOT void requests_add(word request, uint32_t peer)
{
	requests_set_peer(abi_handle_at(request, 0), peer);
}

/* Shows the peers of COUNT requests as those that the thread's call is waiting for. */
HOT void requests_set_awaited(struct rank_thread *thread, int count, word requests)
{
	uint32_t listed = 0;

	for (int i = 0; i < count && requests; i++) {
		word handle = abi_handle_at(requests, i);
		uint64_t slot = __atomic_load_n(requests_slot(handle), __ATOMIC_RELAXED);
		uint32_t peer = slot >> 32 == (uint32_t)handle ? (uint32_t)slot : RANK_PEER_UNKNOWN;

		if (!peer || abi_request_is_complete(handle))
			continue;
		if (unlikely(listed == thread->peer_capacity)) {
			if (listed)
				thread->peers[listed - 1] = RANK_PEER_UNKNOWN;
			break;
		}
		thread->peers[listed++] = peer;
	}
	thread->peer_count = (uint16_t)listed;
}

/* The facts are the bytes and the peer. */
extern INTERNAL struct handle_map persistent_requests;

/* For a persistent request. With neither bytes nor a peer, it is forgotten. */
void requests_set_persistent(word request, uint64_t bytes, uint32_t peer);

/* Open MPI may put a new handle in the place of one that it starts. Returns the request's bytes,
 * and counts its message unless TALLY is NULL. It takes no lock, unless the handle has changed. */
HOT uint64_t requests_count_start(word old_handle, word handle, struct rank_call_stats *stats)
{
	struct handle_value value = handles_get(&persistent_requests, old_handle);

	/* The old handle keeps its facts until it is made persistent again, as it may have been
	 * already. */
	if (unlikely(handle != old_handle))
		handles_put(&persistent_requests, handle, value);
	requests_set_peer(handle, (uint32_t)value.second);
	if (stats && value.second)
		peers_count((uint32_t)value.second, value.first);
	if (stats && (value.second & RANK_PEER_SEND))
		sizes_count_request(stats, value.first);
	return value.first;
}

/* The same for many. */
struct start_batch {
	word requests;
	int count;
	word *handles; /* as they were */
	word inline_handles[BATCH_INLINE_COUNT];
};

void requests_before_start(struct start_batch *batch, int count, word requests);
uint64_t requests_after_start(struct start_batch *batch, struct rank_call_stats *stats);
