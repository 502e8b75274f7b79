/* Keeps a few excerpts of the main thread's calls in the rank file, from which the reporter works
 * out who has waited for whom. An excerpt (struct rank_excerpt) is an unbroken series of about 170
 * calls, with their times and peers. The main thread is the one that started MPI.
 *
 * A call can be judged only if its peers have kept the same stretch of the run, and the ranks must
 * agree on those stretches without a message. No one way serves every program, so there are four
 * pools of excerpts, which begin
 *
 *   - at certain times since MPI_Init, which suits programs that call MPI rarely;
 *   - at certain messages, counted for each peer, which both ends count alike;
 *   - at certain synchronizing collectives, which all members count alike;
 *   - at the longest calls and stretches of work, since one rank waits while another works.
 *
 * In the first three, the priority of an excerpt is how many zero bits its time or number ends in.
 * A full pool gives up its lowest priority for a higher one. So the excerpts grow ever rarer, and
 * stay evenly spread over a run of any length.
 *
 * While an excerpt is open, each of the thread's calls leaves the hot path of call.h, except for
 * further polls in a series. util/base.h explains HOT, COLD and `word`. */
#pragma once

#include "interposer/messages/sequence.h"
#include "interposer/recording/site_times.h"

/* Decides how many excerpts this rank keeps. The main thread calls it once, when the rank file has
 * been made. */
void excerpts_start(void);

/* Adds the main thread's CALL to the open excerpts, after opening any that are due. THREAD is that
 * thread's record. Returns the time by which a call should come here again. */
uint64_t excerpts_add_call(const struct rank_thread *thread, const struct ended_call *call);

/* Returns whether the calling thread has an open excerpt. */
HOT bool excerpts_are_open(void)
{
	return hot_state_of(this_thread.record)->collective_mask == 0;
}

/* Returns whether THREAD has an open excerpt, or one may begin at the synchronizing collective with
 * this LAST_ID of its sequence. */
HOT bool excerpts_want_collective(const struct rank_thread *thread, uint64_t last_id)
{
	return (last_id & hot_state_of(thread)->collective_mask) == 0;
}

/* Adds the latest instance of SEQUENCE to the main thread's last call in the open excerpts. If the
 * collective SYNCHRONIZES, an excerpt may begin with it. */
COLD void excerpts_add_collective(const struct sequence *sequence, bool synchronizes);

/* Passes the latest instance of SEQUENCE on to excerpts_add_collective(), if that needs it. */
HOT void excerpts_offer_collective(const struct sequence *sequence, bool synchronizes)
{
	if (unlikely(synchronizes ? excerpts_want_collective(this_thread.record, sequence->last_id)
				  : excerpts_are_open()))
		excerpts_add_collective(sequence, synchronizes);
}

/* Does sequence_advance() for COMM after a recorded collective has succeeded, and returns its
 * result. It adds the instance to the excerpts. */
HOT const struct sequence *excerpts_advance(word comm, bool synchronizes)
{
	const struct sequence *sequence = sequence_advance(comm);

	if (likely(sequence))
		excerpts_offer_collective(sequence, synchronizes);
	return sequence;
}

/* Forgets all excerpts, after a reset by MPI_Pcontrol(2). Only the main thread may call it. */
void excerpts_clear(void);
