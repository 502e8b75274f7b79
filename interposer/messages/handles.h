/* What we know of MPI's objects, by their handles. Readers take no lock. */
#pragma once

#include "interposer/util/system.h"

/* All 0 for a handle that is not known. */
struct handle_value {
	uint64_t first, second;
};

struct handle_slot {
	word handle;
	struct handle_value value;
};

/* A hash table with linear probing. MPI uses its handles again, so a forgotten one keeps its slot.
 * A table that has been outgrown is never freed: another thread may still be reading it. */
struct handle_table {
	unsigned bits;
	size_t used;
	struct handle_slot slots[];
};

struct handle_map {
	struct handle_table *table;
	struct lock lock;
};

void handles_put(struct handle_map *handles, word handle, struct handle_value value);

HOT struct handle_slot *handles_slot(struct handle_table *table, word handle)
{
	size_t at = hash_slot(handle, table->bits);

	for (word held; (held = load_shared(table->slots[at].handle)) && held != handle;)
		at = (at + 1) & (((size_t)1 << table->bits) - 1);
	return &table->slots[at];
}

HOT struct handle_value handles_get(const struct handle_map *handles, word handle)
{
	struct handle_table *table = load_shared(handles->table);
	const struct handle_slot *slot = table ? handles_slot(table, handle) : NULL;

	if (!slot || load_shared(slot->handle) != handle)
		return (struct handle_value){0};
	return (struct handle_value){load_shared(slot->value.first),
				     load_shared(slot->value.second)};
}
