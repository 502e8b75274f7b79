#include "interposer/loading/dynamic.h"

#include "interposer/util/system.h"

enum {
	VERSION_IS_NOT_DEFAULT = 0x8000
};

static void read_table(struct dynamic *tables, const ElfW(Dyn) * entry, uintptr_t base)
{
	/* Some loaders add the module's base to the addresses here, and some do not. */
	void *address = (void *)(entry->d_un.d_ptr + (entry->d_un.d_ptr < base ? base : 0));

	if (entry->d_tag == DT_SYMTAB)
		tables->symbols = address;
	else if (entry->d_tag == DT_STRTAB)
		tables->names = address;
	else if (entry->d_tag == DT_RELA)
		tables->relocations = address;
	else if (entry->d_tag == DT_RELASZ)
		tables->relocation_count = entry->d_un.d_val / sizeof(*tables->relocations);
	else if (entry->d_tag == DT_RELACOUNT)
		tables->relative_count = entry->d_un.d_val;
	else if (entry->d_tag == DT_GNU_HASH)
		tables->hash = address;
	else if (entry->d_tag == DT_VERSYM)
		tables->versions = address;
	else if (entry->d_tag == DT_JMPREL)
		tables->call_relocations = address;
	else if (entry->d_tag == DT_PLTRELSZ)
		tables->call_relocation_count =
			entry->d_un.d_val / sizeof(*tables->call_relocations);
}

void dynamic_read(struct dynamic *tables, const ElfW(Dyn) * entry, uintptr_t base)
{
	for (; entry && entry->d_tag != DT_NULL; entry++)
		read_table(tables, entry, base);
}

static const ElfW(Phdr) * segment_of_type(const struct dl_phdr_info *module, uint32_t type)
{
	for (int i = 0; i < module->dlpi_phnum; i++)
		if (module->dlpi_phdr[i].p_type == type)
			return &module->dlpi_phdr[i];
	return NULL;
}

struct dynamic dynamic_of(const struct dl_phdr_info *module)
{
	const ElfW(Phdr) *dynamic = segment_of_type(module, PT_DYNAMIC);
	const ElfW(Dyn) *entry = dynamic ? (void *)(module->dlpi_addr + dynamic->p_vaddr) : NULL;
	struct dynamic tables = {0};

	dynamic_read(&tables, entry, module->dlpi_addr);
	return tables;
}

bool dynamic_set_writable(const struct dl_phdr_info *module, const void *start, const void *end,
			  bool is_writable)
{
	uintptr_t page_mask = ~((uintptr_t)getpagesize() - 1);
	uintptr_t page = (uintptr_t)start & page_mask;
	const ElfW(Phdr) *segment = loader_segment_at(module, (uintptr_t)start);
	const ElfW(Phdr) *relro = segment_of_type(module, PT_GNU_RELRO);
	uintptr_t relro_start = relro ? module->dlpi_addr + relro->p_vaddr : 0;
	bool is_relro = relro && page >= (relro_start & page_mask) &&
			page < ((relro_start + relro->p_memsz) & page_mask);

	if (!segment)
		return false;
	if ((segment->p_flags & PF_W) && !is_relro)
		return true;
	return mprotect((void *)page, (uintptr_t)end - page,
			PROT_READ | (is_writable ? PROT_WRITE : 0) |
				(segment->p_flags & PF_X ? PROT_EXEC : 0)) == 0;
}

uint32_t gnu_hash(const char *name)
{
	uint32_t hash = 5381;

	while (*name)
		hash = hash * 33 + (unsigned char)*name++;
	return hash;
}

struct gnu_table gnu_table_of(const struct dynamic *tables)
{
	uint32_t *buckets = (uint32_t *)((ElfW(Addr) *)(tables->hash + 4) + tables->hash[2]);

	return (struct gnu_table){tables->hash[0], buckets,
				  buckets + tables->hash[0] - tables->hash[1]};
}

static bool is_named(const struct dynamic *tables, uint32_t index, const char *name)
{
	const char *own = tables->names + tables->symbols[index].st_name;

	for (; *own && *own == *name; own++)
		name++;
	return *own == *name &&
	       !(tables->versions && (tables->versions[index] & VERSION_IS_NOT_DEFAULT));
}

uint32_t dynamic_find(const struct dynamic *tables, const char *name)
{
	struct gnu_table table;

	if (!tables->hash || !tables->hash[0] || !tables->symbols || !tables->names)
		return 0;
	table = gnu_table_of(tables);
	for (uint32_t i = table.buckets[gnu_hash(name) % table.bucket_count]; i; i++) {
		if (is_named(tables, i, name))
			return i;
		if (table.hashes[i] & GNU_TABLE_ENDS_BUCKET)
			break;
	}
	return 0;
}
