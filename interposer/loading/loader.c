#include "interposer/loading/loader.h"

#include <stdio.h>

#include "interposer/loading/libdl.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker names the bounds of a module so */
extern INTERNAL const char __ehdr_start[];
extern INTERNAL const char _end[];
/* NOLINTEND(bugprone-reserved-identifier) */

static unsigned permanent_count;

const ElfW(Phdr) * loader_segment_at(const struct dl_phdr_info *module, uintptr_t address)
{
	for (int i = 0; i < module->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &module->dlpi_phdr[i];

		if (segment->p_type == PT_LOAD &&
		    address - module->dlpi_addr - segment->p_vaddr < segment->p_memsz)
			return segment;
	}
	return NULL;
}

struct search {
	uintptr_t address;
	struct loaded_module *found;
};

static int examine_module(struct dl_phdr_info *module, size_t size, void *data)
{
	struct search *search = data;

	if (!loader_segment_at(module, search->address)) {
		search->found->position++;
		return 0;
	}
	search->found->info = *module;
	return 1;
}

bool loader_module_at(const void *address, struct loaded_module *module)
{
	struct search search = {(uintptr_t)address, module};

	module->position = 0;
	return dl_iterate_phdr(examine_module, &search);
}

bool loader_is_ours(const void *address)
{
	return (uintptr_t)address >= (uintptr_t)__ehdr_start &&
	       (uintptr_t)address < (uintptr_t)_end;
}

void loader_note_start(void)
{
	struct loaded_module none;

	if (!load_shared(permanent_count) && !loader_module_at(NULL, &none))
		store_shared(permanent_count, none.position);
}

unsigned loader_permanent_count(void)
{
	return load_shared(permanent_count);
}

bool loader_is_permanent(const void *address)
{
	struct loaded_module module;

	return loader_module_at(address, &module) && module.position < load_shared(permanent_count);
}

static void *unless_ours(void *symbol)
{
	libdl()->error(); /* the program's dlerror() must not report our failed look-up */
	return loader_is_ours(symbol) ? NULL : symbol;
}

static void *open_loaded(const char *path)
{
	return libdl()->open(path && path[0] ? path : NULL, RTLD_LAZY | RTLD_NOLOAD);
}

void *loader_open_at(const void *address)
{
	struct loaded_module module;

	return loader_module_at(address, &module) ? open_loaded(module.info.dlpi_name) : NULL;
}

/* Looks NAME up through a handle. RTLD_DEFAULT would make the interposer depend on the module that
 * it finds, and so keep that loaded. */
static void *find_and_close(const char *name, void *module)
{
	void *symbol = module ? libdl()->symbol(module, name) : NULL;

	if (module)
		libdl()->close(module);
	return unless_ours(symbol);
}

void *loader_find_global(const char *name)
{
	return unless_ours(libdl()->symbol(RTLD_NEXT, name));
}

void *loader_find_local(const char *name, const void *address)
{
	return find_and_close(name, loader_open_at(address));
}

struct nth_module {
	unsigned to_skip;
	char path[PATH_MAX];
};

static int copy_nth_path(struct dl_phdr_info *module, size_t size, void *data)
{
	struct nth_module *nth = data;

	if (nth->to_skip-- > 0)
		return 0;
	snprintf(nth->path, sizeof(nth->path), "%s", module->dlpi_name);
	return 1;
}

void *loader_find_anywhere(const char *name)
{
	/* One walk for each module, because dlopen during a walk can deadlock. */
	for (unsigned n = load_shared(permanent_count);; n++) {
		struct nth_module nth = {.to_skip = n};
		void *symbol;

		if (!dl_iterate_phdr(copy_nth_path, &nth))
			return loader_find_global(name);
		symbol = find_and_close(name, open_loaded(nth.path));
		if (symbol)
			return symbol;
	}
}

void *loader_find(const char *name, const void *address)
{
	/* The global scope comes first: a program holds its own copies of Open MPI's objects. */
	void *symbol = find_and_close(name, open_loaded(NULL));

	return symbol ? symbol : loader_find_local(name, address);
}
