/* From a rank in a communicator to its rank in the world.
 *
 * A call may never return, so its peer must be known before it, when nothing has vouched for its
 * arguments yet. MPI is therefore asked only about communicators that we have seen it make. */
#pragma once

#include "common/rank_file.h"
#include "interposer/loading/abi.h"
#include "interposer/messages/handles.h"
#include "interposer/rank_file/threads.h"

/* Made when a communicator is first used for a message, and filled in rank by rank. */
struct peer_cache {
	uint32_t count;
	uint32_t peers[]; /* as comms_cached_peer() returns them */
};

/* See series.h. */
struct sequence {
	uint64_t last_id;
	uint32_t members; /* 0 until the first instance, and for an intercommunicator */
	bool needs_query; /* MPI is yet to be asked for those */
	uint64_t seed;	  /* of the next communicator that is made from this one */
	uint32_t comm_id; /* see sequence_comm_id() */
	bool has_checked_comm_id;
};

enum {
	COMMS_NOT_CACHED = 0
};

/* A handle keeps this memory for good, since MPI will use the handle again. */
struct comm {
	word handle;
	bool is_known; /* it has been made, and not freed since */
	struct peer_cache *peer_cache;
	struct sequence sequence;
};

/* The first fact is the address of the struct comm. */
extern INTERNAL struct handle_map comms;

/* NULL for a handle that we have never seen made. COMM has been masked. */
HOT struct comm *comms_find(word comm)
{
	struct comm *found = this_thread.last_comm;

	if (unlikely(!found || found->handle != comm))
		found = this_thread.last_comm = (struct comm *)handles_get(&comms, comm).first;
	return found;
}

/* MPI has started, with WORLD_SIZE ranks. */
void comms_start(int world_size);
extern INTERNAL uint32_t comms_world_size;

/* Both take the address of a handle, as the program passed it. */
void comms_add(word comm_address);
void comms_forget(word comm_address);

/* RANK of COMM as a peer of the rank file, without a direction; or COMMS_NOT_CACHED if only
 * comms_peer() can tell. RANK is not MPI_PROC_NULL. */
HOT uint32_t comms_cached_peer(word comm, int rank)
{
	const struct comm *found;
	const struct peer_cache *peer_cache;

	comm &= abi.handle_mask;
	if (likely(comm == abi.comm_world && (uint32_t)rank < comms_world_size))
		return RANK_PEER_FIRST + (uint32_t)rank;
	if (rank == abi.constants.any_source)
		return RANK_PEER_ANY;
	found = comms_find(comm);
	peer_cache = found ? load_shared(found->peer_cache) : NULL;
	if (unlikely(!peer_cache))
		return found && found->is_known ? COMMS_NOT_CACHED : RANK_PEER_UNKNOWN;
	return (uint32_t)rank < peer_cache->count ? load_shared(peer_cache->peers[rank])
						  : RANK_PEER_UNKNOWN;
}

uint32_t comms_peer(word comm, int rank);
