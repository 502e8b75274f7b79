/* Remembers the peer of each request, so that a call such as MPI_Wait can tell whom it is waiting
 * for. Also remembers the bytes of each persistent request, which are counted at each start. A peer
 * is the other end of a message: a rank in MPI_COMM_WORLD, with a bit for sending or receiving (see
 * RANK_PEER_FIRST in common/rank_file.h). The peer 0 means that there is nobody to wait for.
 *
 * A parameter named HANDLE is a request's handle. REQUEST or REQUESTS is the address of a handle,
 * or of an array of them, as the program passed it. util/base.h explains HOT, INTERNAL and
 * `word`. */
#pragma once

#include "interposer/messages/peers.h"
#include "interposer/rank_file/sizes.h"

enum {
	REQUEST_SLOT_BITS = 12,
	BATCH_INLINE_COUNT = 128 /* MPI_Startall allocates memory only for more requests */
};

/* A direct-mapped cache of the requests' peers. A slot's upper 32 bits are the lower 32 bits of a
 * handle, and its lower 32 bits are the peer. Every call that makes a request overwrites one slot,
 * so nothing has to be done when a request ends. A request that has been pushed out has
 * RANK_PEER_UNKNOWN. */
extern INTERNAL uint64_t request_slots[1 << REQUEST_SLOT_BITS];

/* Returns the slot of the cache for HANDLE. The slot may hold another request. */
HOT uint64_t *requests_slot(word handle)
{
	return &request_slots[hash_slot_32(handle, REQUEST_SLOT_BITS)];
}

/* Notes PEER as the peer of the request HANDLE. */
HOT void requests_set_peer(word handle, uint32_t peer)
{
	__atomic_store_n(requests_slot(handle), (uint64_t)handle << 32 | peer, __ATOMIC_RELAXED);
}

/* Notes the PEER of the REQUEST that a call has just made. */
HOT void requests_add(word request, uint32_t peer)
{
	requests_set_peer(abi_handle_at(request, 0), peer);
}

/* Lists the peers of COUNT requests in THREAD's record, as those that its call is waiting for.
 * Requests that are null, known to be complete or without a peer are left out. If the peers do not
 * all fit, the last one listed is RANK_PEER_UNKNOWN. If REQUESTS is 0, the list is empty. */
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

/* Maps the handle of each persistent request to its bytes (`first`) and its peer (`second`). */
extern INTERNAL struct handle_map persistent_requests;

/* Notes the BYTES and the PEER of a persistent REQUEST that is not started yet. If both are 0, the
 * request is forgotten. It does nothing if REQUEST is 0. */
void requests_set_persistent(word request, uint64_t bytes, uint32_t peer);

/* Notes that a persistent request has been started, and returns its bytes, which are 0 for a
 * receive or an unknown request. OLD_HANDLE is its handle before the call and HANDLE the one after,
 * since Open MPI may replace the handle. STATS is the statistics of the call site (the place that
 * has called MPI_Start or MPI_Startall), or NULL if the call is not recorded. Unless STATS is NULL,
 * the message is counted for its peer, and a send also in the call site's histogram of sizes.
 * Looking the request up takes no lock, unless the handle has changed. */
HOT uint64_t requests_count_start(word old_handle, word handle, struct rank_call_stats *stats)
{
	struct handle_value value = handles_get(&persistent_requests, old_handle);

	/* The old handle is not removed: another thread may already have got it for a new
	 * persistent request. */
	if (unlikely(handle != old_handle))
		handles_put(&persistent_requests, handle, value);
	requests_set_peer(handle, (uint32_t)value.second);
	if (stats && value.second)
		peers_count((uint32_t)value.second, value.first);
	if (stats && (value.second & RANK_PEER_SEND))
		sizes_count_request(stats, value.first);
	return value.first;
}

/* The requests of one MPI_Startall, from requests_before_start() to requests_after_start(). */
struct start_batch {
	word requests;
	int count;
	word *handles; /* a copy from before the call, or NULL if there was no memory */
	word inline_handles[BATCH_INLINE_COUNT];
};

/* Copies the COUNT handles at REQUESTS into BATCH, before MPI_Startall can replace them. The batch
 * is empty if REQUESTS is 0 or COUNT is not positive. requests_after_start() must follow, whatever
 * the result of the call. */
void requests_before_start(struct start_batch *batch, int count, word requests);

/* Calls requests_count_start() with STATS for each request of BATCH, and frees BATCH's memory.
 * Returns the sum of the requests' bytes. */
uint64_t requests_after_start(struct start_batch *batch, struct rank_call_stats *stats);
