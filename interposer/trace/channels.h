/* Counting the messages of each channel, by which the reporter pairs a receive with its send. */
#pragma once

#include "common/rank_sections.h"
#include "interposer/loading/abi.h"

enum {
	CHANNEL_SLOT_BITS = 18,
	CHANNEL_MAX_PROBES = 32, /* a channel that finds no slot is never counted */
};

/* The upper half of a slot tells its channel, with the slot's place, and the lower is the count. */
extern INTERNAL uint64_t *channel_slots;
extern INTERNAL bool channels_have_lost_count;

bool channels_start(void);

/* The top bits of a hash give the first slot to try, and the next ones the name. */
HOT uint64_t *channels_slot(uint64_t hash, size_t probes)
{
	return &channel_slots[((hash >> (64 - CHANNEL_SLOT_BITS)) + probes) %
			      (1 << CHANNEL_SLOT_BITS)];
}

HOT uint32_t channels_fingerprint(uint64_t hash)
{
	return (uint32_t)(hash >> (32 - CHANNEL_SLOT_BITS)) | 1;
}

/* Finds or takes the channel's slot. NULL if there is none. */
COLD uint64_t *channels_search(uint64_t hash);

/* The ordinal of the next message that goes to or comes from the communicator, peer and tag of
 * MESSAGE, or 0. A send or a receive uses it up; a probe does not. */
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
	return 1 + (uint32_t)(message->kind == RANK_EVENT_FOUND ? load_shared(*slot)
								: abi_increment(slot));
}

/* A message may have been received without our knowing its channel. */
HOT void channels_lose_count(void)
{
	store_shared(channels_have_lost_count, true);
}
