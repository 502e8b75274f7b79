#include "interposer/messages/requests.h"

uint64_t request_slots[1 << REQUEST_SLOT_BITS];

struct handles persistent_requests;

void requests_note(word request, uint64_t bytes, uint32_t peer)
{
	if (!request)
		return;
	handles_put(&persistent_requests, abi_handle_at(request, 0),
		    (struct handle_facts){bytes, peer});
	requests_made(request, 0); /* nobody waits for it until it is started */
}

void requests_before_start(struct starting *starting, int count, word requests)
{
	starting->requests = requests;
	starting->count = requests && count > 0 ? count : 0;
	starting->handles = starting->usual_handles;
	if (starting->count > STARTING_USUAL_COUNT) {
		KEEP_STATE;

		starting->handles = pages_take((size_t)count * sizeof(word));
	}
	for (int i = 0; starting->handles && i < starting->count; i++)
		starting->handles[i] = abi_handle_at(requests, i);
}

uint64_t requests_after_start(struct starting *starting, struct rank_call_stats *stats)
{
	uint64_t bytes = 0;

	for (int i = 0; i < starting->count; i++) {
		word handle = abi_handle_at(starting->requests, i);

		bytes += request_started(starting->handles ? starting->handles[i] : handle, handle,
					 stats);
	}
	if (starting->handles && starting->handles != starting->usual_handles) {
		KEEP_STATE;

		munmap(starting->handles, (size_t)starting->count * sizeof(word));
	}
	return bytes;
}
