#include "interposer/hiding.h"

#include <dlfcn.h>
#include <string.h>

#include "interposer/dynamic.h"
#include "interposer/entry.h"

/* A GNU hash table has a word for each symbol: its hash, but for the lowest bit, which ends a
 * bucket. The loader passes over a symbol whose word is wrong. */
enum {
	ENDS_BUCKET = 1,
	SPOILER = 2
};

struct table {
	struct dynamic dynamic;
	uint32_t bucket_count;
	const uint32_t *buckets;
	uint32_t *words; /* by the symbol's number */
	const uint32_t *end;
};

static uint32_t gnu_hash(const char *name)
{
	uint32_t hash = 5381;

	while (*name)
		hash = hash * 33 + (unsigned char)*name++;
	return hash;
}

static struct table table_of(struct dynamic dynamic)
{
	uint32_t bucket_count = dynamic.hash[0];
	uint32_t first_symbol = dynamic.hash[1];
	uint32_t *buckets = (uint32_t *)((ElfW(Addr) *)(dynamic.hash + 4) + dynamic.hash[2]);
	uint32_t *words = buckets + bucket_count - first_symbol;
	uint32_t last = first_symbol;

	for (uint32_t i = 0; i < bucket_count; i++)
		if (buckets[i] > last)
			last = buckets[i];
	while (!(words[last] & ENDS_BUCKET))
		last++;
	return (struct table){dynamic, bucket_count, buckets, words, &words[last + 1]};
}

/* NULL if we export no such symbol. */
static uint32_t *word_of(const struct table *table, const char *symbol)
{
	for (uint32_t i = table->buckets[gnu_hash(symbol) % table->bucket_count]; i; i++) {
		if (strcmp(table->dynamic.names + table->dynamic.symbols[i].st_name, symbol) == 0)
			return &table->words[i];
		if (table->words[i] & ENDS_BUCKET)
			break;
	}
	return NULL;
}

static void match_words(const struct table *table, void *mpi)
{
	for (unsigned entry = 0; entry < C_ENTRY_COUNT; entry++) {
		char symbol[ENTRY_SYMBOL_BYTES];
		uint32_t *hash;
		uint32_t wanted;

		if (entry_function(entry) >= FUNCTION_COUNT)
			continue;
		entry_symbol(entry, symbol);
		hash = word_of(table, symbol);
		if (!hash)
			continue;
		wanted = gnu_hash(symbol) ^ (dlsym(mpi, symbol) ? 0 : SPOILER);
		/* A page that is not written stays shared between the ranks. */
		if ((*hash ^ wanted) & SPOILER)
			*hash ^= SPOILER;
	}
}

void hiding_match(const void *library)
{
	struct loaded self;
	struct dynamic dynamic;
	struct table table;
	void *mpi;

	if (!loader_module_at((const void *)hiding_match, &self))
		return;
	dynamic = dynamic_of(&self.info);
	if (!dynamic.hash || !dynamic.hash[0] || !dynamic.symbols || !dynamic.names)
		return;
	table = table_of(dynamic);
	if (!dynamic_set_writable(&self.info, table.buckets, table.end, true))
		return;
	mpi = loader_open_at(library);
	if (mpi) {
		match_words(&table, mpi);
		dlclose(mpi);
	}
	dlerror();
	dynamic_set_writable(&self.info, table.buckets, table.end, false);
}
