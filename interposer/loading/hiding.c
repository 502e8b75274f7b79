#include "interposer/loading/hiding.h"

#include <string.h>

#include "interposer/loading/dynamic.h"
#include "interposer/loading/libdl.h"
#include "interposer/loading/lookup.h"

#ifdef __x86_64__
#define RELOCATION_GOT R_X86_64_GLOB_DAT
#define RELOCATION_POINTER R_X86_64_64
#else
#define RELOCATION_GOT R_AARCH64_GLOB_DAT
#define RELOCATION_POINTER R_AARCH64_ABS64
#endif

/* Returns the address of the reference if RELOCATION is weak and bound to us, and else NULL. */
static void **weak_reference(const struct dl_phdr_info *module, const struct dynamic *tables,
			     const ElfW(Rela) * relocation)
{
	const ElfW(Sym) *symbol = &tables->symbols[ELF64_R_SYM(relocation->r_info)];
	void **reference = (void **)(module->dlpi_addr + relocation->r_offset);
	uint32_t type = ELF64_R_TYPE(relocation->r_info);

	if ((type != RELOCATION_GOT && type != RELOCATION_POINTER) ||
	    ELF64_ST_BIND(symbol->st_info) != STB_WEAK || symbol->st_shndx != SHN_UNDEF)
		return NULL;
	return loader_is_ours(*reference) ? reference : NULL;
}

/* The loader cannot be asked for a symbol during dl_iterate_phdr(). So each walk over the modules
 * stops at a weak reference that is bound to us. The symbol is looked up between walks, and the
 * next walk clears the reference if need be, and goes on from there. */
struct walk {
	unsigned position; /* of the module at hand */
	unsigned stop_position;
	size_t stop_index;
	void **reference;
	char symbol[ENTRY_SYMBOL_BYTES];
	bool is_missing;
};

static int walk_module(struct dl_phdr_info *module, size_t size, void *data)
{
	struct walk *walk = data;
	unsigned position = walk->position++;
	struct dynamic tables =
		position < walk->stop_position ? (struct dynamic){0} : dynamic_of(module);
	bool is_resuming = walk->reference && position == walk->stop_position;

	for (size_t i = is_resuming ? walk->stop_index : tables.relative_count;
	     tables.relocations && tables.symbols && i < tables.relocation_count; i++) {
		void **reference = weak_reference(module, &tables, &tables.relocations[i]);
		const char *name;

		if (!reference)
			continue;
		if (reference == walk->reference) {
			if (walk->is_missing &&
			    dynamic_set_writable(module, reference, reference + 1, true)) {
				*reference = NULL;
				dynamic_set_writable(module, reference, reference + 1, false);
			}
			continue;
		}
		name = tables.names +
		       tables.symbols[ELF64_R_SYM(tables.relocations[i].r_info)].st_name;
		*walk = (struct walk){
			.stop_position = position, .stop_index = i, .reference = reference};
		memcpy(walk->symbol, name, strnlen(name, sizeof(walk->symbol) - 1));
		return 1;
	}
	return 0;
}

static bool is_missing(const char *symbol, const void *reference)
{
	if (loader_find_local(symbol, reference) || loader_find_global(symbol))
		return false;
	/* A module without an MPI of its own may have been loaded by one that has. */
	return loader_find_local(LOOKUP_LIBRARY_SYMBOL, reference) || !loader_find_anywhere(symbol);
}

void hiding_clear_weak_references(void)
{
	struct walk walk = {0};

	while (dl_iterate_phdr(walk_module, &walk))
		walk.is_missing = is_missing(walk.symbol, walk.reference);
}

/* The loader passes over a symbol whose hash in the table is wrong, so flipping this bit hides
 * it. */
enum {
	WRONG_HASH_BIT = 2
};

/* Returns the end of the table, which is where the hashes of the last bucket end. */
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

void hiding_hide_symbols(const void *library)
{
	struct loaded_module self;
	struct dynamic dynamic;
	struct gnu_table table;
	void *mpi;

	if (!loader_module_at((const void *)hiding_hide_symbols, &self))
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
