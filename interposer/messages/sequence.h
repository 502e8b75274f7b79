/* Names for the instances of MPI_Barrier and the MPI_All... collectives, which all ranks reach
 * without a message.
 *
 * Each communicator has a series. Its start follows from the parent's, from how many the parent has
 * made before, and from its first member. Every call that succeeds takes one step, recorded or not,
 * since ranks may pause the profile at different times. */
#pragma once

#include "interposer/messages/comms.h"

extern INTERNAL struct sequence sequence_of_world;

void sequence_start_world(int world_size);

/* Both follow comms_add(). The first is for a call that all ranks of PARENT make,
 * and the second for one that only the new members make. */
void sequence_start_child(word comm_address, word parent);
void sequence_start_alone(word comm_address);

COLD bool sequence_query_members(struct sequence *sequence, word comm);

COLD void sequence_check_comm_id(struct sequence *sequence, word comm);

/* COMM has been masked. NULL unless we have seen it made. */
HOT struct sequence *sequence_of(word comm)
{
	struct comm *found;

	if (comm == abi.comm_world)
		return &sequence_of_world;
	found = comms_find(comm);
	return found && found->is_known ? &found->sequence : NULL;
}

/* What two members of a valid COMM both call it, and no other that they share. The two sides of an
 * intercommunicator have no parent in common, so all of those are 0. */
HOT uint32_t sequence_comm_id(word comm)
{
	struct sequence *sequence = sequence_of(comm & abi.handle_mask);

	if (sequence && unlikely(!load_shared(sequence->has_checked_comm_id)))
		sequence_check_comm_id(sequence, comm);
	return sequence ? sequence->comm_id : 0;
}

/* After a collective has succeeded. NULL if its instance has no name. */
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
