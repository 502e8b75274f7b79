/* Gives each instance of a collective an id on which all members agree without exchanging a
 * message. An instance is one call that all members of a communicator make together.
 *
 * Each communicator has a collective sequence (struct sequence). The start of the sequence is a
 * hash of three things: the start of the parent communicator's, how many communicators the parent
 * has made before, and the new communicator's first member. Every collective that
 * succeeds takes one step, recorded or not, since ranks may pause the profile at different times.
 * The step is HASH_GOLDEN_RATIO (a Weyl sequence), so the ids in any range are spread evenly over
 * the calls. util/base.h explains HOT, COLD, INTERNAL, load_shared() and `word`. */
#pragma once

#include "interposer/messages/comms.h"

/* The sequence of MPI_COMM_WORLD. */
extern INTERNAL struct sequence sequence_of_world;

/* Starts the sequences of MPI_COMM_WORLD and MPI_COMM_SELF. Only the first call in a process does
 * anything, so the sequences go on if MPI is started again. */
void sequence_start_world(int world_size);

/* Starts the sequence of the new communicator whose handle lies at COMM_ADDRESS, after comms_add().
 * It serves calls that all ranks of PARENT make, such as MPI_Comm_split, and must also be called on
 * ranks that have got MPI_COMM_NULL, so that all ranks count the parent's children alike. If PARENT
 * is unknown, the new sequence is not started. */
void sequence_start_child(word comm_address, word parent);

/* Starts the sequence of the new communicator whose handle lies at COMM_ADDRESS, after comms_add().
 * It serves calls that only the new members make, such as MPI_Comm_create_group. The start then
 * depends on the members, and not on a parent. */
void sequence_start_alone(word comm_address);

/* Asks MPI for the size and the first member of COMM, at the first instance of its SEQUENCE.
 * Returns false if COMM's instances get no ids: it is an intercommunicator, or its sequence was
 * never started. */
COLD bool sequence_query_members(struct sequence *sequence, word comm);

/* Asks MPI whether COMM is an intercommunicator, and if so sets the comm_id of its SEQUENCE to
 * 0. */
COLD void sequence_check_comm_id(struct sequence *sequence, word comm);

/* Returns the sequence of COMM if COMM is MPI_COMM_WORLD, or if we have seen it made and not freed.
 * Otherwise returns NULL. COMM must have been masked with abi.handle_mask. */
HOT struct sequence *sequence_of(word comm)
{
	struct comm *found;

	if (comm == abi.comm_world)
		return &sequence_of_world;
	found = comms_find(comm);
	return found && found->is_known ? &found->sequence : NULL;
}

/* Returns an id of the communicator COMM, for the option `trace`. COMM must be valid. Any two
 * members get the same id for COMM, and a different id for each other communicator that they share.
 * The two sides of an intercommunicator have no parent in common, so an intercommunicator's id is
 * 0, as is that of an unknown communicator. */
HOT uint32_t sequence_comm_id(word comm)
{
	struct sequence *sequence = sequence_of(comm & abi.handle_mask);

	if (sequence && unlikely(!load_shared(sequence->has_checked_comm_id)))
		sequence_check_comm_id(sequence, comm);
	return sequence ? sequence->comm_id : 0;
}

/* Takes one step in the sequence of COMM, after a collective on it has succeeded.
 * Returns the sequence, in which last_id >> 1 is then the id of that instance. Returns NULL if the
 * instance has no id: COMM is unknown or an intercommunicator, or its sequence was never
 * started. */
HOT const struct sequence *sequence_advance(word comm)
{
	struct sequence *sequence = &sequence_of_world;

	comm &= abi.handle_mask;
	if (comm != abi.comm_world) {
		struct comm *found = comms_find(comm);

		if (unlikely(!found || (!found->sequence.members &&
					!sequence_query_members(&found->sequence, comm))))
			return NULL;
		sequence = &found->sequence;
	}
	sequence->last_id += HASH_GOLDEN_RATIO;
	return sequence;
}

/* Returns what stands for the latest instance of SEQUENCE among the peers of a call or a request
 * (see RANK_PEER_COLLECTIVE), or RANK_PEER_UNKNOWN if SEQUENCE is NULL. */
HOT uint32_t sequence_as_peer(const struct sequence *sequence)
{
	return sequence ? RANK_PEER_COLLECTIVE | (uint32_t)(sequence->last_id >> 34)
			: RANK_PEER_UNKNOWN;
}
