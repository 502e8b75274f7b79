/* Notes whom a thread's call is waiting for, and counts the thread's messages to and from each
 * peer. Both go into the rank file, the memory-mapped file of this rank's statistics. A peer is a
 * rank in MPI_COMM_WORLD, perhaps with a direction (a bit for sending or receiving), encoded as
 * common/rank_file.h describes at RANK_PEER_FIRST. Each peer has a row (struct rank_traffic) in the
 * thread's traffic tables. Once the tables are full, all new peers share an overflow row.
 *
 * Nothing tells which of MPI_Waitall's requests are still open. The reporter, the program
 * `mpi-profile`, finds that out by comparing the counts of one rank with those of its peer.
 * util/base.h explains HOT and `word`. */
#pragma once

#include "interposer/messages/comms.h"
#include "interposer/rank_file/arena.h"
#include "interposer/rank_file/threads.h"

/* The two ends of a point-to-point call. */
struct call_peers {
	/* The destination and the source, as peers without a direction. An end is 0 if the call
	 * lacks it, or if it is MPI_PROC_NULL. */
	uint32_t to, from;
	/* The row of each end. It is NULL for an end that is 0, and in a thread without tables. */
	struct rank_traffic *to_traffic, *from_traffic;
};

/* A wrapper passes RANK(argument) for its dest or source, and NO_RANK if it has no such
 * argument. */
#define NO_RANK ((struct peer_arg){false, 0})
#define RANK(argument) ((struct peer_arg){true, (int)(argument)})

/* The dest or source argument of a call: a rank in the call's communicator. */
struct peer_arg {
	bool exists;
	int rank;
};

enum {
	PEER_INDEX_BITS = 11,
	PEER_INDEX_SLOTS = 1 << PEER_INDEX_BITS
};

/* Returns the row that SLOT_VALUE, an element of a thread's index of peers, points to. The index is
 * a hash table from peers to rows. An empty element is 0, and gives the file's header, which
 * matches no peer. */
HOT struct rank_traffic *peers_row_at(uint16_t slot_value)
{
	return arena_at(slot_value * sizeof(struct rank_traffic));
}

/* Returns the position of PEER in a thread's INDEX of peers, or else the empty position where PEER
 * belongs. */
HOT size_t peers_slot(const uint16_t *index, uint32_t peer)
{
	size_t at = hash_slot_32(peer, PEER_INDEX_BITS);

	while (unlikely(peers_row_at(index[at])->peer != peer) && index[at])
		at = (at + 1) % PEER_INDEX_SLOTS;
	return at;
}

/* Sets PEER and its row TRAFFIC for one end of a call on COMM, from what is cached. An end that is
 * absent or MPI_PROC_NULL gives 0, NULL and true. Returns false if MPI must be asked for the peer,
 * or a row must be added for it. */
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

/* Fills in PEERS for a call on COMM, for a wrapper's hot path (see recording/call.h): this calls
 * nothing, and takes no lock. Returns false if the thread has not met these peers before;
 * peers_find() must then be used. */
HOT bool peers_find_cached(struct call_peers *peers, word comm, struct peer_arg dest,
			   struct peer_arg source)
{
	return peers_find_one_cached(comm, dest, &peers->to, &peers->to_traffic) &&
	       peers_find_one_cached(comm, source, &peers->from, &peers->from_traffic);
}

/* Fills in PEERS for a call on COMM that is being recorded. It asks MPI for peers that are not
 * cached, and adds rows for new ones, which may take arena_lock(). */
void peers_find(struct call_peers *peers, word comm, struct peer_arg dest, struct peer_arg source);

/* Returns the peer, with its direction, of a persistent request with these ends, or 0 if its end is
 * MPI_PROC_NULL. This may ask MPI, but adds no row, so the call need not be one that is
 * recorded. */
uint32_t peers_find_of_request(word comm, struct peer_arg dest, struct peer_arg source);

/* Counts one posted message in the calling thread's row for PEER, and for a send also its BYTES. It
 * also adds PEER to those of the thread's call. It does nothing unless PEER has a direction. */
void peers_count(uint32_t peer, uint64_t bytes);

/* Returns how many messages the calling thread has posted with PEER, in that peer's direction. The
 * result is 0 if PEER has no row of its own. */
uint32_t peers_posted(uint32_t peer);

/* Zeroes `messages` and `bytes` in each of the calling thread's rows, after a reset by
 * MPI_Pcontrol(2). The counts of posted sends and receives stay, because the reporter compares them
 * between ranks. */
void peers_clear(void);

/* Returns the one peer, with its direction, that stands for the request of a call with these PEERS:
 * the source if it has one, else the destination, and else 0. */
HOT uint32_t peers_of_request(const struct call_peers *peers)
{
	if (peers->from)
		return peers->from | RANK_PEER_RECEIVE;
	return peers->to ? peers->to | RANK_PEER_SEND : 0;
}

/* Returns whether an excerpt may begin at the message with this NUMBER among THREAD's with one
 * peer: see recording/excerpts.h. */
HOT bool peers_is_due(const struct rank_thread *thread, uint32_t number)
{
	return (number & hot_state_of(thread)->message_mask) == 0;
}

/* If peers_is_due() is true of NUMBER, this makes the next timed call leave the hot path. */
HOT void peers_note_if_due(uint32_t number)
{
	if (unlikely(peers_is_due(this_thread.record, number))) {
		this_thread.due_message = number;
		threads_set_min_cold_ticks(0, this_thread.min_cold_poll_ticks);
	}
}

/* Counts one posted message in COUNT, a member of a peer's row. */
HOT void peers_count_one(uint32_t *count)
{
	peers_note_if_due(++*count);
}

/* Counts the send and the receive that a call with these PEERS is about to post. */
HOT void peers_count_posted(const struct call_peers *peers)
{
	if (peers->to_traffic)
		peers_count_one(&peers->to_traffic->sends);
	if (peers->from_traffic)
		peers_count_one(&peers->from_traffic->receives);
}

/* Adds a send of BYTES to ROW, after its call has succeeded. It does nothing if ROW is NULL. */
HOT void peers_add_message(struct rank_traffic *row, uint64_t bytes)
{
	if (row) {
		row->bytes += bytes;
		row->messages++;
	}
}

/* Lists PEERS in THREAD's record as those of its call. Does nothing if the record has no room for
 * peers. */
HOT void peers_list(struct rank_thread *thread, const struct call_peers *peers)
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
