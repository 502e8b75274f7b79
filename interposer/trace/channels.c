#include "interposer/trace/channels.h"

#include "interposer/util/system.h"

uint64_t *channel_slots;
bool channels_have_lost_count;

bool channels_start(void)
{
	channel_slots = pages_allocate(sizeof(*channel_slots) << CHANNEL_SLOT_BITS);
	return channel_slots != NULL;
}

uint64_t *channels_search(uint64_t hash)
{
	for (size_t i = 0; i < CHANNEL_MAX_PROBES; i++) {
		uint64_t *slot = channels_slot(hash, i);

		if (!load_shared(*slot))
			__sync_bool_compare_and_swap(slot, 0,
						     (uint64_t)channels_fingerprint(hash) << 32);
		if (load_shared(*slot) >> 32 == channels_fingerprint(hash))
			return slot;
	}
	return NULL;
}
