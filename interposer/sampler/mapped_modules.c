#include "interposer/sampler/mapped_modules.h"

#include <link.h>
#include <string.h>

#include "interposer/rank_file/modules.h"
#include "interposer/sampler/mappings.h"
#include "interposer/util/system.h"

enum {
	MAX_LOADED = 256,
	HEAD_BYTES = 2048, /* holds the program headers, and usually the build id */
	CHUNK_BYTES = 1024,
	CHUNK_BITS = 8,
	/* Generated code is in no module, and looking for one takes long. */
	BATCHES_AFTER_FAILED_SEARCH = 10,
};

/* A cached piece of a module. It has one word more, so that a read may start at its last byte. */
struct chunk {
	word address;
	unsigned generation;
	char bytes[CHUNK_BYTES + sizeof(word)];
};

union head {
	ElfW(Ehdr) elf;
	uint64_t words[HEAD_BYTES / sizeof(uint64_t)];
};

unsigned mapped_modules_generation = 1;

static struct rank_stacks *section;
static struct mapped_module loaded[MAX_LOADED];
static unsigned loaded_count;
static struct chunk *chunks;
static unsigned batch;
static unsigned next_search_batch;

bool mapped_modules_start(struct rank_stacks *stacks)
{
	section = stacks;
	chunks = pages_allocate(sizeof(*chunks) << CHUNK_BITS);
	return chunks != NULL;
}

void mapped_modules_begin_batch(void)
{
	batch++;
}

/* Copies the first bytes of the module at START. Returns a hash of them, or 0 if they are not those
 * of an ELF file. */
static uint64_t read_head(word start, union head *head)
{
	uint64_t sum = 0;

	if (memory_try_copy(head, start, sizeof(*head)) < sizeof(*head) ||
	    memcmp(head->elf.e_ident, ELFMAG, SELFMAG) != 0 || head->elf.e_phoff > sizeof(*head) ||
	    head->elf.e_phoff + head->elf.e_phnum * sizeof(ElfW(Phdr)) > sizeof(*head))
		return 0;
	for (size_t i = 0; i < sizeof(*head) / sizeof(*head->words); i++)
		sum = (sum ^ head->words[i]) * UINT64_C(0x100000001b3);
	return sum | 1;
}

static uint32_t index_of(const struct rank_stack_module *wanted)
{
	uint32_t index = 0;

	while (index < section->module_count &&
	       memcmp(&section->modules[index], wanted, sizeof(*wanted)) != 0)
		index++;
	if (index == section->module_count && index < RANK_MAX_STACK_MODULES) {
		section->modules[index] = *wanted;
		store_shared(section->module_count, index + 1);
	}
	return index;
}

static void read_segments(struct mapped_module *module, const union head *head, char *id)
{
	const ElfW(Phdr) *segments = (const void *)((const char *)head + head->elf.e_phoff);
	unsigned char notes[512] __attribute__((aligned(8)));

	for (unsigned i = head->elf.e_phnum; i-- > 0;)
		if (segments[i].p_type == PT_LOAD)
			module->bias = module->start - (segments[i].p_vaddr - segments[i].p_offset);
	for (unsigned i = 0; i < head->elf.e_phnum; i++) {
		word address = module->bias + segments[i].p_vaddr;
		size_t size = segments[i].p_memsz;

		if (segments[i].p_type == PT_LOAD)
			module->end = address + size;
		else if (segments[i].p_type == PT_GNU_EH_FRAME)
			module->unwind_header = address;
		else if (segments[i].p_type == PT_NOTE)
			modules_read_build_id(
				id, notes,
				memory_try_copy(notes, address,
						size < sizeof(notes) ? size : sizeof(notes)),
				segments[i].p_align);
	}
}

static const struct mapped_module *discover(word address)
{
	struct mapped_module module = {.checked_in_batch = batch};
	struct rank_stack_module name = {0};
	union head head;
	struct stat file;

	if (loaded_count == MAX_LOADED || batch < next_search_batch)
		return NULL;
	module.start = mappings_find_file(address, name.path, sizeof(name.path));
	module.fingerprint = read_head(module.start, &head);
	if (module.fingerprint)
		read_segments(&module, &head, name.id);
	if (address >= module.end) {
		next_search_batch = batch + BATCHES_AFTER_FAILED_SEARCH;
		return NULL;
	}
	if (!name.id[0] && name.path[0] == '/' && file_status(AT_FDCWD, name.path, &file))
		rank_module_id_of_file(name.id, &file);
	module.index = index_of(&name);
	loaded[loaded_count] = module;
	return &loaded[loaded_count++];
}

static struct mapped_module *known_at(word address)
{
	for (unsigned i = 0; i < loaded_count; i++)
		if (address >= loaded[i].start && address < loaded[i].end)
			return &loaded[i];
	return NULL;
}

const struct mapped_module *mapped_modules_find(word address)
{
	struct mapped_module *module = known_at(address);
	union head head;

	if (!module)
		return discover(address);
	if (module->checked_in_batch == batch ||
	    read_head(module->start, &head) == module->fingerprint) {
		module->checked_in_batch = batch;
		return module;
	}
	*module = loaded[--loaded_count];
	mapped_modules_generation++;
	return discover(address);
}

bool mapped_modules_read(word address, word *value)
{
	word start = address - address % CHUNK_BYTES;
	struct chunk *chunk = &chunks[hash_slot(start, CHUNK_BITS)];

	if (chunk->address != start || chunk->generation != mapped_modules_generation) {
		chunk->address = 0;
		chunk->generation = 0;
		if (!known_at(address) ||
		    memory_try_copy(chunk->bytes, start, sizeof(chunk->bytes)) < CHUNK_BYTES)
			return false;
		chunk->address = start;
		chunk->generation = mapped_modules_generation;
	}
	memcpy(value, chunk->bytes + (address - start), sizeof(*value));
	return true;
}
