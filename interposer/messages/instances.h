/* Keeps this rank's time for a few instances of each synchronizing collective (MPI_Barrier and the
 * MPI_All... family). An instance is one call that all members of a communicator make together. The
 * reporter, the program `mpi-profile`, compares the members' times for an instance, to tell waiting
 * from transfer.
 *
 * All members keep the same instances without exchanging a message, by priority sampling on the ids
 * of sequence.h: an instance's priority is its id divided by its weight, and the instances with the
 * lowest values are kept. Each call site (an MPI function called from one place) keeps its own
 * instances: see struct rank_instances in common/rank_file.h. STATS is a call site's statistics,
 * and TICKS is a time on the clock of rank_file/clock.h. util/base.h explains HOT, COLD and
 * `word`. */
#pragma once

#include "interposer/messages/sequence.h"
#include "interposer/rank_file/arena.h"

/* Stores the latest instance of SEQUENCE, with its TICKS and WEIGHT, at the call site of STATS. If
 * the site's record is full and cannot grow, the instance with the highest value of id / weight is
 * dropped, which may be the new one. A call site keeps no instances if threads share it, or if
 * there is no room for its first record. */
COLD void instances_keep(struct rank_call_stats *stats, const struct sequence *sequence,
			 uint64_t ticks, uint64_t weight);

/* Returns the id below which the call site of STATS keeps an instance with EVEN_BYTES. That is the
 * bytes that the rank has handed to the call if all members have the same, and else 0. */
HOT uint64_t instances_bound(const struct rank_call_stats *stats, uint64_t even_bytes)
{
	uint32_t offset = stats_site(stats)->instances;
	const struct rank_instances *instances = arena_at(offset);
	uint64_t bound;

	if (unlikely(!offset) ||
	    unlikely(__builtin_mul_overflow(instances->threshold,
					    RANK_INSTANCE_MIN_WEIGHT + even_bytes, &bound)))
		return UINT64_MAX;
	return bound;
}

/* Keeps the latest instance of SEQUENCE if its priority is below the call site's threshold. This is
 * called after a recorded collective has succeeded; TICKS is the call's time. It does nothing if
 * SEQUENCE is NULL. */
HOT void instances_offer(struct rank_call_stats *stats, const struct sequence *sequence,
			 uint64_t ticks, uint64_t even_bytes)
{
	if (likely(sequence) &&
	    unlikely(sequence->last_id >> 1 < instances_bound(stats, even_bytes)))
		instances_keep(stats, sequence, ticks, RANK_INSTANCE_MIN_WEIGHT + even_bytes);
}

/* Forgets the instances that SITE has kept, if any. */
void instances_clear(const struct rank_site *site);
