/* Keeps track of communicators, and translates a rank in one into a peer: a rank in MPI_COMM_WORLD,
 * encoded as common/rank_file.h describes at RANK_PEER_FIRST.
 *
 * A call may never return, so its peer must be known before the call, when MPI has not yet checked
 * its arguments. Asking MPI about an invalid handle could abort the job. So MPI is asked only about
 * communicators that we have seen it make; any other gives RANK_PEER_UNKNOWN. */
#pragma once

#include "common/rank_file.h"
#include "interposer/loading/abi.h"
#include "interposer/messages/handles.h"
#include "interposer/rank_file/threads.h"

/* The peers of a communicator's ranks. It is made at the first message, and filled in on demand. */
struct peer_cache {
	uint32_t count;	  /* the size of the group; of the remote one in an intercommunicator */
	uint32_t peers[]; /* by rank; COMMS_NOT_CACHED until MPI has been asked */
};

/* A communicator's collective sequence, which gives an id to each instance of a collective on it.
 * sequence.h explains how, and has the functions. */
struct sequence {
	uint64_t last_id; /* shifted right by 1, the id of the latest instance */
	uint32_t members; /* the size; 0 until the first instance, and for an intercommunicator */
	bool needs_query; /* MPI is yet to be asked for the size */
	uint64_t seed;	  /* for the next communicator that is made from this one */
	uint32_t comm_id; /* see sequence_comm_id() */
	bool has_checked_comm_id; /* MPI has told whether it is an intercommunicator */
};

enum {
	COMMS_NOT_CACHED = 0
};

/* What is known of one communicator handle. The struct is never freed, but serves again when MPI
 * reuses the handle. */
struct comm {
	word handle;
	bool is_known; /* MPI has made the communicator, and has not freed it since */
	struct peer_cache *peer_cache; /* NULL until the first message */
	struct sequence sequence;
};

/* Maps each handle to the address of its struct comm, which is the value's `first`. */
extern INTERNAL struct handle_map comms;

/* Returns what is known of COMM, or NULL if we have never seen that handle made. COMM must have
 * been masked with abi.handle_mask. MPI_COMM_WORLD is not listed. It takes no lock. */
HOT struct comm *comms_find(word comm)
{
	struct comm *found = this_thread.last_comm;

	if (unlikely(!found || found->handle != comm))
		found = this_thread.last_comm = (struct comm *)handles_get(&comms, comm).first;
	return found;
}

/* Notes that MPI has started with WORLD_SIZE ranks, and adds MPI_COMM_SELF if that exists. */
void comms_start(int world_size);

/* The size of MPI_COMM_WORLD. */
extern INTERNAL uint32_t comms_world_size;

/* Notes that MPI has made the communicator whose handle lies at COMM_ADDRESS, and drops all that
 * was known of an earlier one with that handle. It ignores MPI_COMM_NULL. */
void comms_add(word comm_address);

/* Forgets the communicator whose handle lies at COMM_ADDRESS, which may be 0. It is called before
 * MPI frees the communicator. */
void comms_forget(word comm_address);

/* Returns RANK of COMM as a peer without a direction, or COMMS_NOT_CACHED if MPI would have to be
 * asked. RANK may be MPI_ANY_SOURCE or invalid, but not MPI_PROC_NULL. It calls nothing, and takes
 * no lock. */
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

/* Returns RANK of COMM as a peer without a direction. If the peer is not cached, it asks MPI and
 * caches the answer. RANK may be MPI_ANY_SOURCE or invalid, but not MPI_PROC_NULL. */
uint32_t comms_peer(word comm, int rank);
