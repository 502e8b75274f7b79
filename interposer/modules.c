#include "interposer/modules.h"

#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "interposer/arena.h"

enum {
	MAX_MODULES = 128
};

/* The modules that have a record. Written under the arena's lock. */
static struct known_module {
	uintptr_t base;
	uint32_t record;
} known[MAX_MODULES];
static size_t known_count;

struct search {
	uintptr_t address;
	uintptr_t base;
	const char *name; /* the loader's own, which lasts while the module's code is running */
	char id[RANK_MODULE_ID_BYTES];
};

static size_t round_up(size_t size, size_t unit)
{
	return (size + unit - 1) / unit * unit;
}

static void read_build_id(struct search *search, const ElfW(Phdr) * segment)
{
	const unsigned char *notes = (const unsigned char *)(search->base + segment->p_vaddr);
	size_t unit = segment->p_align == 8 ? 8 : 4;

	for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
		const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(notes + at);
		size_t content = round_up(at + sizeof(*note) + note->n_namesz, unit);

		if (content + note->n_descsz > segment->p_memsz)
			return;
		if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof("GNU") &&
		    memcmp(note + 1, "GNU", sizeof("GNU")) == 0)
			rank_module_id_of_build(search->id, notes + content, note->n_descsz);
		at = round_up(content + note->n_descsz, unit);
	}
}

static bool is_loaded(const struct dl_phdr_info *module, uintptr_t offset)
{
	for (int i = 0; i < module->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &module->dlpi_phdr[i];

		if (segment->p_type == PT_LOAD && offset - segment->p_vaddr < segment->p_memsz)
			return true;
	}
	return false;
}

static int examine_module(struct dl_phdr_info *module, size_t size, void *data)
{
	struct search *search = data;

	(void)size;
	if (!is_loaded(module, search->address - module->dlpi_addr))
		return 0;
	search->base = module->dlpi_addr;
	search->name = module->dlpi_name[0] ? module->dlpi_name : "/proc/self/exe";
	for (int i = 0; i < module->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &module->dlpi_phdr[i];

		if (segment->p_type == PT_NOTE && is_loaded(module, segment->p_vaddr))
			read_build_id(search, segment);
	}
	return 1;
}

static uint32_t find_record(const struct search *search)
{
	for (size_t i = 0; i < known_count; i++) {
		const struct rank_module *record = arena_at(known[i].record);

		/* After dlclose, another library may lie at the same address. */
		if (known[i].base == search->base &&
		    (!search->id[0] || strcmp(record->id, search->id) == 0))
			return known[i].record;
	}
	return 0;
}

static uint32_t add_record(const struct search *search, size_t spare_bytes)
{
	char resolved[PATH_MAX];
	const char *path = realpath(search->name, resolved) ? resolved : search->name;
	struct rank_module *record;
	struct stat file;

	if (known_count == MAX_MODULES || strlen(path) >= PATH_MAX)
		return 0;
	record = arena_prepare(RANK_RECORD_MODULE, sizeof(*record) + strlen(path) + 1, spare_bytes);
	if (!record)
		return 0;
	memcpy(record->path, path, strlen(path) + 1);
	memcpy(record->id, search->id, sizeof(record->id));
	if (!record->id[0] && stat(search->name, &file) == 0)
		rank_module_id_of_file(record->id, &file);
	arena_publish(&record->record);
	known[known_count++] = (struct known_module){search->base, arena_offset(record)};
	return arena_offset(record);
}

struct module_address modules_locate(const void *address, size_t spare_bytes)
{
	struct search search = {.address = (uintptr_t)address};
	uint32_t record;

	if (!dl_iterate_phdr(examine_module, &search))
		return (struct module_address){0};
	arena_lock();
	record = find_record(&search);
	if (!record)
		record = add_record(&search, spare_bytes);
	arena_unlock();
	return (struct module_address){record, record ? search.address - search.base : 0};
}
