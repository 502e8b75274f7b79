#include "interposer/loading/hiding.h"

#include "interposer/loading/dynamic.h"
#include "interposer/loading/entry.h"
#include "interposer/loading/libdl.h"

/* The loader passes over a symbol whose word in the hash table is wrong. */
enum {
	WRONG_HASH_BIT = 2
};

/* Where the words of the last bucket end. */
static const uint32_t *end_of_hashes(struct gnu_table table)
{
	uint32_t last = 0;

	for (uint32_t i = 0; i < table.bucket_count; i++)
		if (table.buckets[i] > last)
			last = table.buckets[i];
	while (!(table.hashes[last] & GNU_TABLE_ENDS_BUCKET))
		last++;
	return &table.hashes[last + 1];
}

static void update_hashes(const struct dynamic *dynamic, void *mpi)
{
	for (unsigned entry = 0; entry < C_ENTRY_COUNT; entry++) {
		char symbol[ENTRY_SYMBOL_BYTES];
		uint32_t *hash;
		uint32_t wanted;
		uint32_t index;

		if (entry_function(entry) >= FUNCTION_COUNT)
			continue;
		entry_symbol(entry, symbol);
		index = dynamic_find(dynamic, symbol);
		if (!index)
			continue;
		hash = &gnu_table_of(dynamic).hashes[index];
		wanted = gnu_hash(symbol) ^ (libdl()->symbol(mpi, symbol) ? 0 : WRONG_HASH_BIT);
		/* A page that is not written stays shared between the ranks. */
		if ((*hash ^ wanted) & WRONG_HASH_BIT)
			*hash ^= WRONG_HASH_BIT;
	}
}

void hiding_hide_missing(const void *library)
{
	struct loaded_module self;
	struct dynamic dynamic;
	struct gnu_table table;
	void *mpi;

	if (!loader_module_at((const void *)hiding_hide_missing, &self))
		return;
	dynamic = dynamic_of(&self.info);
	if (!dynamic.hash || !dynamic.hash[0] || !dynamic.symbols || !dynamic.names)
		return;
	table = gnu_table_of(&dynamic);
	if (!dynamic_set_writable(&self.info, table.buckets, end_of_hashes(table), true))
		return;
	mpi = loader_open_at(library);
	if (mpi) {
		update_hashes(&dynamic, mpi);
		libdl()->close(mpi);
	}
	libdl()->error();
	dynamic_set_writable(&self.info, table.buckets, end_of_hashes(table), false);
}
