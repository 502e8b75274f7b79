/* Reads the ELF dynamic section of a loaded module (an executable or a shared library): its
 * symbols, relocations and GNU hash table. The interposer (this preloaded library) uses these
 * tables to find symbols without dlsym(), and to inspect or change what the loader has bound. */
#pragma once

#include "interposer/loading/loader.h"

/* Where a module's tables lie in memory. An absent table is NULL, with a count of 0. */
struct dynamic {
	const ElfW(Sym) * symbols;
	const char *names; /* the string table */
	const ElfW(Rela) * relocations;
	size_t relocation_count;
	size_t relative_count;		     /* how many leading relocations name no symbol */
	const ElfW(Rela) * call_relocations; /* those of the procedure linkage table */
	size_t call_relocation_count;
	const ElfW(Half) * versions; /* the version of each symbol */
	uint32_t *hash;		     /* the GNU hash table */
};

/* Returns the tables of MODULE. They are valid while it stays loaded. */
struct dynamic dynamic_of(const struct dl_phdr_info *module);

/* Sets those members of TABLES that the dynamic section at ENTRY lists, and leaves the others.
 * ENTRY is the section's first element, or NULL to set nothing. BASE is the module's load address.
 * This calls no function of libc, because it is used to find libc's functions. */
void dynamic_read(struct dynamic *tables, const ElfW(Dyn) * entry, uintptr_t base);

/* Makes the pages of MODULE from START up to END, within one segment, writable or, if IS_WRITABLE
 * is false, gives them back the protection that the loader had set. Pages that the loader left
 * writable are not touched. Returns false if START is not in MODULE or mprotect() fails. */
bool dynamic_set_writable(const struct dl_phdr_info *module, const void *start, const void *end,
			  bool is_writable);

/* A GNU hash table holds each symbol's hash, whose lowest bit is replaced by this flag. */
enum {
	GNU_TABLE_ENDS_BUCKET = 1
};

/* The parts of a GNU hash table. */
struct gnu_table {
	uint32_t bucket_count;
	const uint32_t *buckets; /* the index of each bucket's first symbol, or 0 */
	uint32_t *hashes;	 /* by the symbol's index */
};

/* Returns the hash that a GNU hash table uses for the symbol NAME. */
uint32_t gnu_hash(const char *name);

/* Locates the parts of the GNU hash table in TABLES, which must have one. */
struct gnu_table gnu_table_of(const struct dynamic *tables);

/* Returns the index of the symbol NAME in its default version, or 0 if the module has no GNU hash
 * table or the table does not list NAME. This calls no function of libc. */
uint32_t dynamic_find(const struct dynamic *tables, const char *name);
