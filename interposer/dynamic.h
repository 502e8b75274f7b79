/* The tables by which the loader links a module, in memory. */
#pragma once

#include "interposer/loader.h"

/* Any of the pointers may be NULL. */
struct dynamic {
	const ElfW(Sym) * symbols;
	const char *names;
	const ElfW(Rela) * relocations;
	size_t relocation_count;
	size_t relative_count; /* these come first, and name no symbol */
	uint32_t *hash;
};

struct dynamic dynamic_of(const struct dl_phdr_info *module);

/* Opens the pages from START to END of MODULE for writing, or closes them as the loader had. */
bool dynamic_set_writable(const struct dl_phdr_info *module, const void *start, const void *end,
			  bool is_writable);
