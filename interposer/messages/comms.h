/* Keeps track of communicators, and translates a rank in one into a peer: a rank in MPI_COMM_WORLD,
 * encoded as common/rank_file.h describes at RANK_PEER_FIRST.
 *
 * A call may never return, so its peer must be known before the call, when MPI has not yet checked
 * its arguments. Asking MPI about an invalid handle could abort the job. So MPI is asked only about
 * communicators whose creation we have seen; any other communicator gives RANK_PEER_UNKNOWN.
 * util/base.h explains HOT, INTERNAL, load_shared() and `word`. */
#pragma once

#include "common/rank_file.h"
#include "interposer/loading/abi.h"
#include "interposer/messages/handles.h"
#include "interposer/rank_file/threads.h"

/* The peers of a communicator's ranks. The cache is made at the first message, and filled in on
 * demand. */
struct peer_cache {
	uint32_t count;	  /* the size of the group; of the remote one in an intercommunicator */
	uint32_t peers[]; /* by rank; COMMS_NOT_CACHED until MPI has been asked */
};

/* A communicator's collective sequence, which gives an id to each instance of a collective, that
 * is, to each call that all members make together. sequence.h explains how, and has the
 * functions. */
struct sequence {
	uint64_t last_id; /* last_id >> 1 is the id of the latest instance */
	/* The communicator's size. It is 0 for an intercommunicator and, except for MPI_COMM_WORLD,
	 * until the first instance. */
	uint32_t members;
	bool needs_query;	  /* MPI is yet to be asked for the size */
	uint64_t seed;		  /* for the next communicator that is made from this one */
	uint32_t comm_id;	  /* see sequence_comm_id() */
	bool has_checked_comm_id; /* sequence_check_comm_id() has run, so comm_id is final */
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

/* Returns what is known of COMM, or NULL if we have never seen that handle made. A freed
 * communicator is still found, with is_known false. MPI_COMM_WORLD gives NULL. COMM must have been
 * masked with abi.handle_mask. This takes no lock. */
HOT struct comm *comms_find(word comm)
{
	struct comm *found = this_thread.last_comm;

	if (unlikely(!found || found->handle != comm))
		found = this_thread.last_comm = (struct comm *)handles_get(&comms, comm).first;
	return found;
}

/* Notes that MPI has started with WORLD_SIZE ranks, and adds MPI_COMM_SELF unless MPI was started
 * with a session. */
void comms_start(int world_size);

/* The size of MPI_COMM_WORLD. */
extern INTERNAL uint32_t comms_world_size;

/* Notes that MPI has made the communicator whose handle lies at COMM_ADDRESS, and drops all that
 * was known of an earlier one with that handle. It ignores MPI_COMM_NULL. */
void comms_add(word comm_address);

/* Forgets the communicator whose handle lies at COMM_ADDRESS. This is called before MPI frees the
 * communicator, and does nothing if COMM_ADDRESS is 0. */
void comms_forget(word comm_address);

/* Returns RANK of COMM as a peer without a direction (the bit for sending or receiving), or
 * COMMS_NOT_CACHED if MPI would have to be asked. MPI_ANY_SOURCE gives RANK_PEER_ANY, and an
 * invalid RANK gives RANK_PEER_UNKNOWN or COMMS_NOT_CACHED. RANK must not be MPI_PROC_NULL. This
 * calls nothing, and takes no lock. */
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

/* Returns RANK of COMM as a peer without a direction, and never COMMS_NOT_CACHED. If the peer is
 * not cached, this asks MPI and caches the answer. MPI_ANY_SOURCE gives RANK_PEER_ANY. An invalid
 * RANK, or a process outside our MPI_COMM_WORLD, gives RANK_PEER_UNKNOWN. RANK must not be
 * MPI_PROC_NULL. */
uint32_t comms_peer(word comm, int rank);
