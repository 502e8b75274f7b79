#include "interposer/trace/pending.h"

enum {
	PENDING_AT_A_TIME = 512
};

struct handle_map pending_handles;

struct pending *pending_add(word handle)
{
	static struct lock lock;
	static struct pending *spare;
	static size_t spare_count;
	PRESERVE_STATE;

	lock_take(&lock);
	if (spare_count == 0 && (spare = pages_allocate(PENDING_AT_A_TIME * sizeof(*spare))))
		spare_count = PENDING_AT_A_TIME;
	if (spare_count)
		handles_put(&pending_handles, handle,
			    (struct handle_value){(uint64_t)&spare[--spare_count], 0});
	lock_release(&lock);
	return pending_find(handle);
}

void *pending_grow_scratch(size_t size_bytes)
{
	struct thread_slot *slot;
	PRESERVE_STATE;

	this_thread.is_busy = true;
	if (!this_thread.record)
		threads_join();
	this_thread.is_busy = false;
	slot = this_thread.slot;
	if (!slot || slot->scratch_bytes >= size_bytes)
		return slot ? slot->scratch : NULL;
	if (slot->scratch)
		munmap(slot->scratch, slot->scratch_bytes);
	slot->scratch = pages_allocate(2 * size_bytes);
	slot->scratch_bytes = slot->scratch ? 2 * size_bytes : 0;
	return slot->scratch;
}
