/* A hash map from the handles of MPI's objects to two words of data. Readers take no lock, so the
 * wrapper of an MPI call can read the map cheaply while another thread writes. util/base.h explains
 * HOT, load_shared() and `word`. */
#pragma once

#include "interposer/util/system.h"

/* The data of one handle, whose meaning is up to the map's owner. Both words are 0 for a handle
 * that is not in the map. */
struct handle_value {
	uint64_t first, second;
};

/* One element of the hash table. It is empty if its handle is 0. */
struct handle_slot {
	word handle;
	struct handle_value value;
};

/* The map's storage: 1 << bits slots, with linear probing. MPI reuses its handles, so a handle that
 * is removed keeps its slot. A table that has been outgrown is never freed, because another thread
 * may still be reading it. */
struct handle_table {
	unsigned bits;
	size_t used; /* how many slots have a handle */
	struct handle_slot slots[];
};

/* A map. It is empty when zeroed. */
struct handle_map {
	struct handle_table *table;
	struct lock lock; /* for writers */
};

/* Sets the VALUE of HANDLE; a value of zeros removes the handle. This silently does nothing if
 * HANDLE is 0, or if a new handle finds no memory. It takes the map's lock, unless the value is
 * unchanged. */
void handles_put(struct handle_map *handles, word handle, struct handle_value value);

/* Returns the slot of TABLE that holds HANDLE, or else the empty slot where HANDLE belongs. */
HOT struct handle_slot *handles_slot(struct handle_table *table, word handle)
{
	size_t at = hash_slot(handle, table->bits);

	for (word held; (held = load_shared(table->slots[at].handle)) && held != handle;)
		at = (at + 1) & (((size_t)1 << table->bits) - 1);
	return &table->slots[at];
}

/* Returns the value of HANDLE, or zeros if it has none. */
HOT struct handle_value handles_get(const struct handle_map *handles, word handle)
{
	struct handle_table *table = load_shared(handles->table);
	const struct handle_slot *slot = table ? handles_slot(table, handle) : NULL;

	if (!slot || load_shared(slot->handle) != handle)
		return (struct handle_value){0};
	return (struct handle_value){load_shared(slot->value.first),
				     load_shared(slot->value.second)};
}
