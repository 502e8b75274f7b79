/* Reads the symbols and debug information of one executable or shared library, through libdw. The
 * debug information may be in a separate file on this machine; no debuginfod server is asked. */
#pragma once

#include "reporter/model/call_site.h"

struct elf_file;

/* Opens the file at PATH. Returns NULL unless that is a readable, regular ELF file. The caller
 * closes the result with elf_file_close(). This function removes DEBUGINFOD_URLS from the process's
 * environment, since libdw would otherwise ask those servers. */
struct elf_file *elf_file_open(const char *path);

/* Closes FILE, which may be NULL. */
void elf_file_close(struct elf_file *file);

/* Returns the text that identifies this build of the file: its GNU build id, or else its size and
 * modification time. The text equals the module_id of a struct location only if that location was
 * recorded in the same build. FILE owns the text. */
const char *elf_file_id(const struct elf_file *file);

/* Finds the function, source file and line of LOCATION, whose offset is a return address in FILE.
 * LOCATION should have no source file and line yet. Whatever FILE does not know is then NULL or 0
 * in the result. The names in the result are never freed, and so outlive FILE.
 *
 * Inlining and tail calls make one address stand for several frames, so the result is a new GArray
 * of struct location, innermost first, which the caller frees with g_array_unref(). The array has
 * at least one element, and all but the last have is_inlined set. CALLEE is the name of the MPI
 * function that the call reached. If CALLEE is NULL, no tail call is recovered. */
GArray *elf_file_resolve(struct elf_file *file, struct location location, const char *callee);

/* Returns the initial value of the 32-bit variable NAME in FILE, or 0 if there is none. */
uint32_t elf_file_constant(const struct elf_file *file, const char *name);
