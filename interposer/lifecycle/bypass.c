#include "interposer/lifecycle/bypass.h"

#include "interposer/loading/dynamic.h"
#include "interposer/rank_file/arena.h"

struct search {
	struct loaded_module mpi;
	struct dynamic own; /* our tables, which list the functions that we wrap */
	unsigned position;
	unsigned long long unload_count;
};

static unsigned long long unloads_at_start;

static bool any_leads_to_mpi(const struct search *search, const struct dl_phdr_info *module,
			     const struct dynamic *tables, const ElfW(Rela) * relocations,
			     size_t count)
{
	for (size_t i = 0; relocations && i < count; i++) {
		const ElfW(Sym) *symbol = &tables->symbols[ELF64_R_SYM(relocations[i].r_info)];
		const char *name = tables->names + symbol->st_name;
		uintptr_t target;

		if (symbol->st_shndx != SHN_UNDEF || !dynamic_find(&search->own, name))
			continue;
		target = *(const uintptr_t *)(module->dlpi_addr + relocations[i].r_offset);
		if (loader_segment_at(&search->mpi.info, target))
			return true;
	}
	return false;
}

static int search_module(struct dl_phdr_info *module, size_t size, void *data)
{
	struct search *search = data;
	struct dynamic tables;

	search->unload_count = module->dlpi_subs;
	if (search->position++ < loader_permanent_count())
		return 0;
	tables = dynamic_of(module);
	if (!tables.symbols || !tables.names)
		return 0;
	return any_leads_to_mpi(search, module, &tables, tables.call_relocations,
				tables.call_relocation_count) ||
	       (tables.relocations &&
		any_leads_to_mpi(search, module, &tables,
				 tables.relocations + tables.relative_count,
				 tables.relocation_count - tables.relative_count));
}

static void note_unseen_calls(void)
{
	__atomic_fetch_or(&arena->flags, RANK_HAS_UNSEEN_CALLS, __ATOMIC_RELAXED);
}

/* Flags the rank file if a module that was loaded after the start is bound straight to the MPI.
 * Returns how many modules the process has unloaded so far. */
static unsigned long long check_bindings(const void *library)
{
	struct search search = {0};
	struct loaded_module self;

	if (!loader_module_at(library, &search.mpi) ||
	    !loader_module_at((const void *)check_bindings, &self))
		return 0;
	search.own = dynamic_of(&self.info);
	if (dl_iterate_phdr(search_module, &search))
		note_unseen_calls();
	return search.unload_count;
}

static bool has_seen_a_call(void)
{
	unsigned site_count = 0;

	for (const struct rank_record *record = arena_next(NULL); record;
	     record = arena_next(record))
		site_count += record->kind == RANK_RECORD_SITE;
	return site_count > 1; /* one is that of MPI_Init */
}

void bypass_check_at_start(const void *library)
{
	unloads_at_start = check_bindings(library);
}

void bypass_check_at_end(const void *library)
{
	/* A library that has been unloaded can no longer be examined. If one came and went, and we
	 * have seen no call at all, it may well have made the calls. */
	if (check_bindings(library) > unloads_at_start && arena->size > 1 && !arena->interval &&
	    !has_seen_a_call())
		note_unseen_calls();
}
