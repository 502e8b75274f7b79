/* Whom a call waits for, and the messages of a thread to and from each peer.
 *
 * Nothing tells which of MPI_Waitall's requests are still open. The reporter finds that out by
 * holding the counts of one rank against those of its peer. */
#pragma once

#include "interposer/messages/comms.h"
#include "interposer/rank_file/arena.h"
#include "interposer/rank_file/threads.h"

/* The ends of a point-to-point call. Each is a peer with its direction, or 0. */
struct ends {
	uint32_t to, from;
	/* Where those are counted. NULL for an end that is 0, and for a thread without a table. */
	struct rank_traffic *to_traffic, *from_traffic;
};

/* In the place of a rank that the function does not have. */
#define NO_RANK ((struct end){false, 0})
#define RANK(argument) ((struct end){true, (int)(argument)})

struct end {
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
	size_t at = hash_slot_of_half(peer, PEER_INDEX_BITS);

	while (unlikely(peers_row_at(index[at])->peer != peer) && index[at])
		at = (at + 1) % PEER_INDEX_SLOTS;
	return at;
}

HOT bool peers_recall_end(word comm, struct end end, uint32_t *peer, struct rank_traffic **traffic)
{
	const uint16_t *index = this_thread.peer_index;

	*peer = 0;
	*traffic = NULL;
	if (!end.exists || end.rank == abi.constants.proc_null)
		return true;
	*peer = comms_recall(comm, end.rank);
	if (unlikely(*peer == COMMS_NOT_ASKED || !index))
		return false;
	*traffic = peers_row_at(index[peers_slot(index, *peer)]);
	if (likely((*traffic)->peer == *peer))
		return true;
	*traffic = this_thread.seat->overflow_traffic;
	return *traffic != NULL;
}

/* For the hot path: fails unless the thread has met these peers before. */
HOT bool peers_recall(struct ends *ends, word comm, struct end dest, struct end source)
{
	return peers_recall_end(comm, dest, &ends->to, &ends->to_traffic) &&
	       peers_recall_end(comm, source, &ends->from, &ends->from_traffic);
}

/* For a recorded call on the slow path. */
void peers_find(struct ends *ends, word comm, struct end dest, struct end source);

/* The one peer, with its direction, that stands for the request of a call with these ends. */
uint32_t peers_of_request(word comm, struct end dest, struct end source);

/* Counts a message of a PEER that has a direction. Does nothing for any other. */
void peers_count(uint32_t peer, uint64_t bytes);

/* Forgets what the calling thread has sent. */
void peers_clear(void);

HOT uint32_t ends_request_peer(const struct ends *ends)
{
	if (ends->from)
		return ends->from | RANK_PEER_RECEIVE;
	return ends->to ? ends->to | RANK_PEER_SEND : 0;
}

HOT void peers_post(const struct ends *ends)
{
	if (ends->to_traffic)
		ends->to_traffic->sends++;
	if (ends->from_traffic)
		ends->from_traffic->receives++;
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
HOT void peers_await(struct rank_thread *thread, const struct ends *ends)
{
	uint32_t count = 0;

	if (unlikely(!thread->peer_room))
		return;
	if (ends->to)
		thread->peers[count++] = ends->to | RANK_PEER_SEND;
	if (ends->from)
		thread->peers[count++] = ends->from | RANK_PEER_RECEIVE;
	thread->peer_count = (uint16_t)count;
}
