/* Numbers the messages of each channel, for the option `trace`. A channel is a communicator, a
 * sender, a receiver and a tag. MPI delivers a channel's messages in order, so both ends give a
 * message the same ordinal. By the ordinal, the program that makes the report pairs a receive with
 * its send.
 *
 * The counts are in a lock-free hash table with linear probing, which all threads share. PROBES in
 * a name means tries in that table, and has nothing to do with MPI_Probe. util/base.h explains HOT,
 * COLD, INTERNAL, load_shared() and store_shared(). */
#pragma once

#include "common/rank_sections.h"
#include "interposer/loading/abi.h"

enum {
	CHANNEL_SLOT_BITS = 18,
	CHANNEL_MAX_PROBES = 32, /* a channel that finds no slot is never counted */
};

/* The table. The upper half of a slot is its channel's fingerprint, and the lower half is the
 * count. A free slot is 0. */
extern INTERNAL uint64_t *channel_slots;

/* Whether the counts of receives can no longer be trusted: see channels_lose_count(). */
extern INTERNAL bool channels_have_lost_count;

/* Allocates the table. Returns false if there is no memory. */
bool channels_start(void);

/* Returns the slot to try for a channel's HASH after so many failed PROBES. The top bits of the
 * hash choose the first slot. */
HOT uint64_t *channels_slot(uint64_t hash, size_t probes)
{
	return &channel_slots[((hash >> (64 - CHANNEL_SLOT_BITS)) + probes) %
			      (1 << CHANNEL_SLOT_BITS)];
}

/* Returns the fingerprint that, with the position of its slot, identifies a channel. It is the 32
 * bits of the HASH below those that choose the slot, with the lowest set so that it is never 0. */
HOT uint32_t channels_fingerprint(uint64_t hash)
{
	return (uint32_t)(hash >> (32 - CHANNEL_SLOT_BITS)) | 1;
}

/* Returns the slot of the channel with this HASH, and claims a free one for a new channel. Returns
 * NULL if other channels hold all the CHANNEL_MAX_PROBES slots that are tried. */
COLD uint64_t *channels_search(uint64_t hash);

/* Returns the ordinal, from 1, of the next message in MESSAGE's channel. The event's communicator,
 * peer and tag give the channel, and its kind tells whether we are the sender. Returns 0 if the
 * channel has no slot, and for all but sends after channels_lose_count(). A send or a receive
 * advances the channel's count, and a RANK_EVENT_PROBE, as from MPI_Probe, does not. */
HOT uint32_t channels_ordinal(const struct rank_event *message)
{
	bool is_send = message->kind == RANK_EVENT_SEND;
	uint64_t hash = message->comm * HASH_MURMUR_1 + (uint32_t)message->tag * HASH_GOLDEN_RATIO +
			(2 * message->peer + is_send) * HASH_MURMUR_2;
	uint64_t *slot = channels_slot(hash, 0);

	if (unlikely(!is_send && load_shared(channels_have_lost_count)))
		return 0;
	if (unlikely(load_shared(*slot) >> 32 != channels_fingerprint(hash)))
		slot = channels_search(hash);
	if (unlikely(!slot))
		return 0;
	return 1 + (uint32_t)(message->kind == RANK_EVENT_PROBE ? load_shared(*slot)
								: abi_increment(slot));
}

/* Notes that a message may have been received without our knowing its channel. From then on, all
 * receives of this process have the ordinal 0. */
HOT void channels_lose_count(void)
{
	store_shared(channels_have_lost_count, true);
}
