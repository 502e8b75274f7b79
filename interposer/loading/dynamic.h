/* The tables by which the loader links a module, in memory. */
#pragma once

#include "interposer/loading/loader.h"

/* Any of the pointers may be NULL. */
struct dynamic {
	const ElfW(Sym) * symbols;
	const char *names;
	const ElfW(Rela) * relocations;
	size_t relocation_count;
	size_t relative_count;		     /* these come first, and name no symbol */
	const ElfW(Rela) * call_relocations; /* those of the procedure linkage table */
	size_t call_relocation_count;
	const ElfW(Half) * versions;
	uint32_t *hash;
};

struct dynamic dynamic_of(const struct dl_phdr_info *module);

/* Fills in those of TABLES that the dynamic section at ENTRY lists. BASE is the module's. Like
 * dynamic_find(), it calls no function of libc, since it serves to find those. */
void dynamic_read(struct dynamic *tables, const ElfW(Dyn) * entry, uintptr_t base);

/* Opens the pages from START to END of MODULE for writing, or closes them as the loader had. */
bool dynamic_set_writable(const struct dl_phdr_info *module, const void *start, const void *end,
			  bool is_writable);

/* A GNU hash table has a word for each symbol: its hash, but for the bit that ends a bucket. */
enum {
	GNU_TABLE_ENDS_BUCKET = 1
};

struct gnu_table {
	uint32_t bucket_count;
	const uint32_t *buckets;
	uint32_t *hashes; /* by the symbol's number */
};

uint32_t gnu_hash(const char *name);

/* TABLES has one. */
struct gnu_table gnu_table_of(const struct dynamic *tables);

/* The number of the symbol NAME in its default version, or 0 if the module's GNU hash table does
 * not list it. */
uint32_t dynamic_find(const struct dynamic *tables, const char *name);
