#include "interposer/rank_file/modules.h"

#include <stdlib.h>
#include <string.h>

#include "interposer/loading/loader.h"
#include "interposer/rank_file/arena.h"
#include "interposer/util/system.h"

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
	uintptr_t base;
	const char *name; /* the loader's own, which lasts while the module's code is running */
	char id[RANK_MODULE_ID_BYTES];
};

static size_t round_up(size_t size, size_t unit)
{
	return (size + unit - 1) / unit * unit;
}

void modules_read_build_id(char id[RANK_MODULE_ID_BYTES], const unsigned char *notes,
			   size_t size_bytes, size_t alignment)
{
	size_t unit = alignment == 8 ? 8 : 4;

	for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size_bytes;) {
		const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(notes + at);
		size_t content = round_up(at + sizeof(*note) + note->n_namesz, unit);

		if (content + note->n_descsz > size_bytes)
			return;
		if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof("GNU") &&
		    memcmp(note + 1, "GNU", sizeof("GNU")) == 0)
			rank_module_id_of_build(id, notes + content, note->n_descsz);
		at = round_up(content + note->n_descsz, unit);
	}
}

static struct search describe(const struct dl_phdr_info *module)
{
	struct search search = {
		.base = module->dlpi_addr,
		.name = module->dlpi_name[0] ? module->dlpi_name : "/proc/self/exe",
	};

	for (int i = 0; i < module->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &module->dlpi_phdr[i];

		if (segment->p_type == PT_NOTE &&
		    loader_segment_at(module, search.base + segment->p_vaddr))
			modules_read_build_id(search.id,
					      (const void *)(search.base + segment->p_vaddr),
					      segment->p_memsz, segment->p_align);
	}
	return search;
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

static uint32_t add_record(enum rank_record_kind kind, const char *path, const char *id)
{
	struct rank_module *record;

	if (strlen(path) >= PATH_MAX)
		return 0;
	record = arena_prepare(kind, sizeof(*record) + strlen(path) + 1, ARENA_GENERAL);
	if (!record)
		return 0;
	memcpy(record->path, path, strlen(path));
	memcpy(record->id, id, strlen(id));
	arena_publish(&record->record);
	return arena_offset(record);
}

static uint32_t add_module(struct search *search)
{
	char resolved[PATH_MAX];
	struct stat file;
	uint32_t record;

	if (known_count == MAX_MODULES)
		return 0;
	if (!search->id[0] && file_status(AT_FDCWD, search->name, &file))
		rank_module_id_of_file(search->id, &file);
	record = add_record(RANK_RECORD_MODULE,
			    realpath(search->name, resolved) ? resolved : search->name, search->id);
	if (record)
		known[known_count++] = (struct known_module){search->base, record};
	return record;
}

struct rank_frame modules_locate(const void *address)
{
	struct loaded_module module;
	struct search search;
	uint32_t record;

	if (!loader_module_at(address, &module))
		return (struct rank_frame){0};
	search = describe(&module.info);
	arena_lock();
	record = find_record(&search);
	if (!record)
		record = add_module(&search);
	arena_unlock();
	return (struct rank_frame){record, record ? (uintptr_t)address - search.base : 0};
}

uint32_t modules_locate_script(const char *path, const char *function)
{
	uint32_t found = 0;

	arena_lock();
	for (const struct rank_record *record = arena_next(NULL); record && !found;
	     record = arena_next(record)) {
		const struct rank_module *script = (const struct rank_module *)record;

		if (record->kind == RANK_RECORD_SCRIPT && strcmp(script->id, function) == 0 &&
		    strcmp(script->path, path) == 0)
			found = arena_offset(record);
	}
	if (!found)
		found = add_record(RANK_RECORD_SCRIPT, path, function);
	arena_unlock();
	return found;
}
