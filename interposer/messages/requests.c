#include "interposer/messages/requests.h"

uint64_t request_slots[1 << REQUEST_SLOT_BITS];

struct handle_map persistent_requests;

void requests_set_persistent(word request, uint64_t bytes, uint32_t peer)
{
	if (!request)
		return;
	handles_put(&persistent_requests, abi_handle_at(request, 0),
		    (struct handle_value){bytes, peer});
	requests_add(request, 0); /* nobody waits for it until it is started */
}

void requests_before_start(struct start_batch *batch, int count, word requests)
{
	batch->requests = requests;
	batch->count = requests && count > 0 ? count : 0;
	batch->handles = batch->inline_handles;
	if (batch->count > BATCH_INLINE_COUNT) {
		PRESERVE_STATE;

		batch->handles = pages_allocate((size_t)count * sizeof(word));
	}
	for (int i = 0; batch->handles && i < batch->count; i++)
		batch->handles[i] = abi_handle_at(requests, i);
}

uint64_t requests_after_start(struct start_batch *batch, struct rank_call_stats *stats)
{
	uint64_t bytes = 0;

	for (int i = 0; i < batch->count; i++) {
		word handle = abi_handle_at(batch->requests, i);

		bytes += requests_count_start(batch->handles ? batch->handles[i] : handle, handle,
					      stats);
	}
	if (batch->handles && batch->handles != batch->inline_handles) {
		PRESERVE_STATE;

		munmap(batch->handles, (size_t)batch->count * sizeof(word));
	}
	return bytes;
}
