/* A hash table from pairs of numbers to numbers. */
#pragma once

#include <glib.h>
#include <stdint.h>

static inline unsigned pair_hash(const void *pair)
{
	return (unsigned)((uintptr_t)pair * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

static inline GHashTable *pair_table_new(void)
{
	return g_hash_table_new(pair_hash, NULL);
}

/* The number of the pair, which gets NEXT if it has none. */
static inline uint32_t pair_number(GHashTable *table, uint32_t first, uint32_t second,
				   uint32_t next)
{
	void *pair = (void *)((uintptr_t)first << 32 | second);
	void *number;

	if (g_hash_table_lookup_extended(table, pair, NULL, &number))
		return GPOINTER_TO_UINT(number);
	g_hash_table_insert(table, pair, GUINT_TO_POINTER(next));
	return next;
}
