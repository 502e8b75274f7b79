/* A hash table that gives a number, such as an index into an array, to each distinct pair of 32-bit
 * integers. A pair is packed into the key's pointer, so this needs 64-bit pointers. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Hashes a packed pair by Fibonacci hashing. GLib's default would ignore its upper half. */
static inline unsigned pair_hash(const void *pair)
{
	return (unsigned)((uintptr_t)pair * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

/* Returns an empty table, which the caller releases with g_hash_table_unref(). */
static inline GHashTable *pair_table_new(void)
{
	return g_hash_table_new(pair_hash, NULL);
}

/* Returns the number that TABLE has for the pair (FIRST, SECOND). If the pair is new, it is added
 * with the number NEXT, which is returned. */
static inline uint32_t pair_table_number(GHashTable *table, uint32_t first, uint32_t second,
					 uint32_t next)
{
	void *pair = (void *)((uintptr_t)first << 32 | second);
	void *number;

	if (g_hash_table_lookup_extended(table, pair, NULL, &number))
		return GPOINTER_TO_UINT(number);
	g_hash_table_insert(table, pair, GUINT_TO_POINTER(next));
	return next;
}
