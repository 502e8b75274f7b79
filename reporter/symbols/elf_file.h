/* Reads the symbols and debug information of one executable or shared library, through libdw. The
 * debug information may be in a separate file on this machine; no debuginfod server is asked. */
#pragma once

#include "reporter/model/call_site.h"

struct elf_file;

/* Opens the file at PATH. Returns NULL unless it is a readable, regular ELF file. It removes
 * DEBUGINFOD_URLS from the process's environment. */
struct elf_file *elf_file_open(const char *path);

/* Closes FILE, which may be NULL. */
void elf_file_close(struct elf_file *file);

/* Returns the text that identifies this build of the file. It equals the module_id of a struct
 * location only if that location was recorded in the same build. FILE owns the text. */
const char *elf_file_id(const struct elf_file *file);

/* Finds the function, source file and line of LOCATION, whose offset is a return address in FILE.
 * What FILE does not know stays as it is in LOCATION.
 *
 * Inlining and tail calls make one address stand for several frames, so the result is a new GArray
 * of struct location, innermost first. It has at least one element, and all but the last have
 * is_inlined set. CALLEE is the MPI function that the call reached, which is needed to recover a
 * tail call, or NULL. */
GArray *elf_file_resolve(struct elf_file *file, struct location location, const char *callee);

/* Returns the initial value of the 32-bit variable NAME in FILE, or 0 if there is none. */
uint32_t elf_file_constant(const struct elf_file *file, const char *name);
