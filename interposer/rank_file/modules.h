/* Turns an address in the code into a module (an executable or a library) and an offset, which mean
 * the same in every process. Each module gets one record in the rank file, the memory-mapped file
 * of this rank's statistics. The record has the module's path and build id, so that the source line
 * can be found later. */
#pragma once

#include "common/rank_file.h"
#include "interposer/util/base.h"

/* Returns the module of ADDRESS, as the position of its record in the rank file, and ADDRESS as the
 * module's ELF file counts it. The record is added if it is new. Both members are 0 if no module
 * holds ADDRESS, or there is no room for the record. This takes arena_lock(). */
struct rank_frame modules_locate(const void *address);

/* Returns the offset in the rank file of the record for FUNCTION in the Python file PATH, and adds
 * the record if it is new. FUNCTION must be shorter than RANK_MODULE_ID_BYTES. Returns 0 if there
 * is no room for the record. This takes arena_lock(). */
uint32_t modules_locate_script(const char *path, const char *function);

/* Looks for a GNU build id in NOTES, the SIZE_BYTES of a PT_NOTE segment with the given ALIGNMENT,
 * and writes it to ID in hexadecimal. If there is none, ID stays as it is. */
void modules_read_build_id(char id[RANK_MODULE_ID_BYTES], const unsigned char *notes,
			   size_t size_bytes, size_t alignment);
