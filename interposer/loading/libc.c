/* Nothing here may call libc, not even through a memcpy() or memset() that the compiler emits to
 * copy or clear a structure. */
#include "interposer/loading/libc.h"

#include "interposer/loading/dynamic.h"

/* glibc and musl both define this symbol, and no other library does. */
#define SYMBOL_OF_LIBC "__ctype_get_mb_cur_max"

/* The loader's list of modules, as glibc and musl show it to debuggers. */
/* NOLINTBEGIN(bugprone-reserved-identifier, readability-redundant-declaration) */
extern struct r_debug _r_debug __attribute__((weak));
extern struct r_debug *_dl_debug_addr __attribute__((weak));
/* NOLINTEND(bugprone-reserved-identifier, readability-redundant-declaration) */

static const struct link_map *libc;
static struct dynamic tables;

/* The first call comes while the process starts, before any thread could change the list. */
bool libc_is_found(void)
{
	const struct r_debug *loader = &_dl_debug_addr ? _dl_debug_addr : &_r_debug;

	for (const struct link_map *module = loader ? loader->r_map : NULL; module && !libc;
	     module = module->l_next) {
		uint32_t index;

		tables.hash = NULL;
		tables.versions = NULL;
		dynamic_read(&tables, module->l_ld, module->l_addr);
		index = dynamic_find(&tables, SYMBOL_OF_LIBC);
		if (index && tables.symbols[index].st_shndx != SHN_UNDEF)
			libc = module;
	}
	return libc != NULL;
}

void *libc_find(const char *name)
{
	uint32_t index = libc_is_found() ? dynamic_find(&tables, name) : 0;
	void *address = index ? (void *)(libc->l_addr + tables.symbols[index].st_value) : NULL;

	/* Such a symbol is a function that picks the variant for this processor. On AArch64 it is
	 * told the processor's optional features, and with none picks one that runs anywhere. */
	if (index && ELF64_ST_TYPE(tables.symbols[index].st_info) == STT_GNU_IFUNC)
		return ((void *(*)(uint64_t))address)(0);
	return address;
}
