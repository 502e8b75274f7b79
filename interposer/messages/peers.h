/* Whom a call waits for, and the messages of a thread to and from each peer.
 *
 * Nothing tells which of MPI_Waitall's requests are still open. The reporter finds that out by
 * holding the counts of one rank against those of its peer. */
#pragma once

#include "interposer/messages/comms.h"
#include "interposer/rank_file/arena.h"
#include "interposer/rank_file/threads.h"

/* The ends of a point-to-point call. Each is a peer with its direction, or 0. */
struct call_peers {
	uint32_t to, from;
	/* Where those are counted. NULL for an end that is 0, and for a thread without a table. */
	struct rank_traffic *to_traffic, *from_traffic;
};

/* In the place of a rank that the function does not have. */
#define NO_RANK ((struct peer_arg){false, 0})
#define RANK(argument) ((struct peer_arg){true, (int)(argument)})

struct peer_arg {
	bool exists;
	int rank;
};

enum {
	PEER_INDEX_BITS = 11,
	PEER_INDEX_SLOTS = 1 << PEER_INDEX_BITS
};

HOT struct rank_traffic *peers_row_at(uint16_t slot_value)
{
	return arena_at(slot_value * sizeof(struct rank_traffic));
}

/* The slot of PEER, or else the empty one where it belongs. */
HOT size_t peers_slot(const uint16_t *index, uint32_t peer)
{
	size_t at = hash_slot_32(peer, PEER_INDEX_BITS);

	while (unlikely(peers_row_at(index[at])->peer != peer) && index[at])
		at = (at + 1) % PEER_INDEX_SLOTS;
	return at;
}

HOT bool peers_find_one_cached(word comm, struct peer_arg argument, uint32_t *peer,
			       struct rank_traffic **traffic)
{
	const uint16_t *index = this_thread.peer_index;

	*peer = 0;
	*traffic = NULL;
	if (!argument.exists || argument.rank == abi.constants.proc_null)
		return true;
	*peer = comms_cached_peer(comm, argument.rank);
	if (unlikely(*peer == COMMS_NOT_CACHED || !index))
		return false;
	*traffic = peers_row_at(index[peers_slot(index, *peer)]);
	if (likely((*traffic)->peer == *peer))
		return true;
	*traffic = this_thread.slot->overflow_traffic;
	return *traffic != NULL;
}

/* For the hot path: fails unless the thread has met these peers before. */
HOT bool peers_find_cached(struct call_peers *peers, word comm, struct peer_arg dest,
			   struct peer_arg source)
{
	return peers_find_one_cached(comm, dest, &peers->to, &peers->to_traffic) &&
	       peers_find_one_cached(comm, source, &peers->from, &peers->from_traffic);
}

/* For a recorded call on the slow path. */
void peers_find(struct call_peers *peers, word comm, struct peer_arg dest, struct peer_arg source);

/* The one peer, with its direction, that stands for the request of a call with these ends. */
uint32_t peers_find_of_request(word comm, struct peer_arg dest, struct peer_arg source);

/* Counts a message of a PEER that has a direction. Does nothing for any other. */
void peers_count(uint32_t peer, uint64_t bytes);

/* Forgets what the calling thread has sent. */
void peers_clear(void);

HOT uint32_t peers_of_request(const struct call_peers *peers)
{
	if (peers->from)
		return peers->from | RANK_PEER_RECEIVE;
	return peers->to ? peers->to | RANK_PEER_SEND : 0;
}

HOT void peers_count_posted(const struct call_peers *peers)
{
	if (peers->to_traffic)
		peers->to_traffic->sends++;
	if (peers->from_traffic)
		peers->from_traffic->receives++;
}

/* After a send has succeeded. ROW may be NULL. */
HOT void peers_add_message(struct rank_traffic *row, uint64_t bytes)
{
	if (row) {
		row->bytes += bytes;
		row->messages++;
	}
}

/* Shows the ends as those that the thread's call is waiting for. */
HOT void peers_set_awaited(struct rank_thread *thread, const struct call_peers *peers)
{
	uint32_t count = 0;

	if (unlikely(!thread->peer_capacity))
		return;
	if (peers->to)
		thread->peers[count++] = peers->to | RANK_PEER_SEND;
	if (peers->from)
		thread->peers[count++] = peers->from | RANK_PEER_RECEIVE;
	thread->peer_count = (uint16_t)count;
}
