#include "interposer/messages/handles.h"

enum {
	FIRST_TABLE_BITS = 7
};

static void put(struct handle_table *table, word handle, struct handle_value value)
{
	struct handle_slot *slot = handles_slot(table, handle);

	table->used += !slot->handle;
	store_shared(slot->value.first, value.first);
	store_shared(slot->value.second, value.second);
	store_shared(slot->handle, handle);
}

/* Doubles the table once it is half full. Returns whether there is a slot for one more handle. */
static bool make_room(struct handle_map *handles)
{
	const struct handle_table *old = handles->table;
	size_t slot_count = old ? (size_t)1 << old->bits : 0;
	unsigned bits = old ? old->bits + 1 : FIRST_TABLE_BITS;
	struct handle_table *larger;

	if (old && old->used < slot_count / 2)
		return true;
	larger = pages_allocate(sizeof(*larger) + (sizeof(struct handle_slot) << bits));
	if (!larger)
		return old && old->used < slot_count - 1;
	larger->bits = bits;
	for (size_t i = 0; i < slot_count; i++)
		if (old->slots[i].value.first || old->slots[i].value.second)
			put(larger, old->slots[i].handle, old->slots[i].value);
	store_shared(handles->table, larger);
	return true;
}

void handles_put(struct handle_map *handles, word handle, struct handle_value value)
{
	struct handle_value known = handles_get(handles, handle);

	if (!handle || (known.first == value.first && known.second == value.second))
		return;

	PRESERVE_STATE;

	lock_take(&handles->lock);
	if (known.first || known.second || make_room(handles))
		put(handles->table, handle, value);
	lock_release(&handles->lock);
}
