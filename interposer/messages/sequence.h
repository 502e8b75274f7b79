/* Names for the instances of MPI_Barrier and the MPI_All... collectives, which all ranks reach
 * without a message.
 *
 * Each communicator has a series. Its start follows from the parent's, from how many the parent has
 * made before, and from its first member. Every call that succeeds takes one step, recorded or not,
 * since ranks may pause the profile at different times. */
#pragma once

#include "interposer/messages/comms.h"

/* 2^64 over the golden ratio. Any range of names is then spread evenly over the calls. */
#define SERIES_STEP UINT64_C(0x9e3779b97f4a7c15)

extern INTERNAL struct series series_of_world;

void series_start(int world_size);

/* Both follow comms_made(). The first is for a call that all ranks of PARENT make,
 * and the second for one that only the new members make. */
void series_derive(word comm_address, word parent);
void series_found(word comm_address);

COLD bool series_ask(struct series *series, word comm);

COLD void series_check_id(struct series *series, word comm);

/* COMM has been masked. NULL unless we have seen it made. */
HOT struct series *series_of(word comm)
{
	struct comm *found;

	if (comm == abi.comm_world)
		return &series_of_world;
	found = comms_find(comm);
	return found && found->is_known ? &found->series : NULL;
}

/* What two members of a valid COMM both call it, and no other that they share. The two sides of an
 * intercommunicator have no parent in common, so all of those are 0. */
HOT uint32_t series_comm_id(word comm)
{
	struct series *series = series_of(comm & abi.handle_mask);

	if (series && unlikely(!load_shared(series->has_checked_id)))
		series_check_id(series, comm);
	return series ? series->id : 0;
}

/* After a collective has succeeded. NULL if its instance has no name. */
HOT const struct series *series_advance(word comm)
{
	struct series *series = &series_of_world;

	comm &= abi.handle_mask;
	if (comm != abi.comm_world) {
		struct comm *found = comms_find(comm);

		if (unlikely(!found ||
			     (!found->series.members && !series_ask(&found->series, comm))))
			return NULL;
		series = &found->series;
	}
	series->last_name += SERIES_STEP;
	return series;
}
