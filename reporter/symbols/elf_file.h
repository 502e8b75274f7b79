/* One executable or library, with its debug information, through libdw. */
#pragma once

#include "reporter/model/call_site.h"

struct elf_file;

/* Returns NULL unless PATH is a readable ELF file. */
struct elf_file *elf_file_open(const char *path);
void elf_file_close(struct elf_file *file);

/* To compare with a place's module_id. */
const char *elf_file_id(const struct elf_file *file);

/* Returns a stack: PLACE with its caller, file and line, as far as the file knows them, and then
 * the places where that function, and each further one, was inlined or called without a frame of
 * its own. CALLEE is the MPI function that was reached from PLACE, or NULL. */
GArray *elf_file_resolve(struct elf_file *file, struct location location, const char *callee);

/* The value of the 32-bit constant NAME, or 0. */
uint32_t elf_file_constant(const struct elf_file *file, const char *name);
