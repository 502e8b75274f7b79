#include "interposer/requests.h"

#include "interposer/abi.h"
#include "interposer/system.h"

enum {
	FIRST_TABLE_BITS = 7
};

/* A hash table with linear probing. MPI uses its handles again, so a forgotten one keeps its slot.
 * A table that has been outgrown is never freed: another thread may still be reading it. */
struct table {
	unsigned bits;
	size_t used;
	struct slot {
		word handle;
		uint64_t bytes;
	} slots[];
};

static struct table *current;
static struct lock lock;

static struct slot *slot_for(struct table *table, word handle)
{
	size_t at = hash_slot(handle, table->bits);

	while (load_shared(table->slots[at].handle) && table->slots[at].handle != handle)
		at = (at + 1) & (((size_t)1 << table->bits) - 1);
	return &table->slots[at];
}

static uint64_t bytes_of(word handle)
{
	struct table *table = load_shared(current);
	const struct slot *slot = table ? slot_for(table, handle) : NULL;

	return slot && load_shared(slot->handle) == handle ? load_shared(slot->bytes) : 0;
}

static void put(struct table *table, word handle, uint64_t bytes)
{
	struct slot *slot = slot_for(table, handle);

	table->used += !slot->handle;
	store_shared(slot->bytes, bytes);
	store_shared(slot->handle, handle);
}

static bool make_room(void)
{
	size_t slot_count = current ? (size_t)1 << current->bits : 0;
	unsigned bits = current ? current->bits + 1 : FIRST_TABLE_BITS;
	struct table *larger;

	if (current && current->used < slot_count / 2)
		return true;
	larger = pages_take(sizeof(*larger) + (sizeof(struct slot) << bits));
	if (!larger)
		return current && current->used < slot_count - 1;
	larger->bits = bits;
	for (size_t i = 0; i < slot_count; i++)
		if (current->slots[i].bytes)
			put(larger, current->slots[i].handle, current->slots[i].bytes);
	store_shared(current, larger);
	return true;
}

static void note(word handle, uint64_t bytes)
{
	if (!handle || bytes_of(handle) == bytes)
		return;

	KEEP_STATE;

	lock_take(&lock);
	if (make_room())
		put(current, handle, bytes);
	lock_release(&lock);
}

void requests_note(word request, uint64_t bytes)
{
	if (request)
		note(abi_handle_at(request, 0), bytes);
}

void requests_before_start(struct starting *starting, int count, word requests)
{
	starting->requests = requests;
	starting->count = requests && count > 0 ? count : 0;
	starting->bytes = 0;
	starting->handles = starting->usual_handles;
	if (starting->count > STARTING_USUAL_COUNT) {
		KEEP_STATE;

		starting->handles = pages_take((size_t)count * sizeof(word));
	}
	for (int i = 0; i < starting->count; i++) {
		starting->bytes += bytes_of(abi_handle_at(requests, i));
		if (starting->handles)
			starting->handles[i] = abi_handle_at(requests, i);
	}
}

uint64_t requests_after_start(struct starting *starting)
{
	for (int i = 0; starting->handles && i < starting->count; i++) {
		word handle = abi_handle_at(starting->requests, i);

		/* The old handle keeps its bytes until it is made persistent again, as it may have
		 * been already. */
		if (handle != starting->handles[i])
			note(handle, bytes_of(starting->handles[i]));
	}
	if (starting->handles && starting->handles != starting->usual_handles) {
		KEEP_STATE;

		munmap(starting->handles, (size_t)starting->count * sizeof(word));
	}
	return starting->bytes;
}
