/* The instances of a collective that a site keeps: common/rank_file.h says which. */
#pragma once

#include "interposer/messages/sequence.h"
#include "interposer/rank_file/arena.h"

COLD void instances_keep(struct rank_call_stats *stats, const struct sequence *sequence,
			 uint64_t ticks, uint64_t weight);

/* For a recorded call that has succeeded. EVEN_BYTES is 0 unless all ranks have the same. */
HOT void instances_offer(struct rank_call_stats *stats, word comm, uint64_t ticks,
			 uint64_t even_bytes)
{
	const struct sequence *sequence = sequence_advance(comm);
	uint32_t offset = stats_site(stats)->instances;
	const struct rank_instances *instances = arena_at(offset);
	uint64_t weight = RANK_INSTANCE_LEAST_WEIGHT + even_bytes;
	uint64_t bound;

	if (unlikely(!sequence))
		return;
	if (unlikely(!offset) ||
	    unlikely(__builtin_mul_overflow(instances->threshold, weight, &bound)) ||
	    unlikely(sequence->last_id >> 1 < bound))
		instances_keep(stats, sequence, ticks, weight);
}

void instances_clear(const struct rank_site *site);
