/* From an address to the module and offset that mean the same in every process.
 *
 * Each function adds the module's record if it is new, and gives the module 0 if there is none or
 * no room for it. Call them without the arena's lock. */
#pragma once

#include "common/rank_file.h"
#include "interposer/util/base.h"

struct rank_frame modules_locate(const void *address);

uint32_t modules_locate_script(const char *path, const char *function);

/* Leaves ID as it is unless the NOTES of a segment hold one. */
void modules_read_build_id(char id[RANK_MODULE_ID_BYTES], const unsigned char *notes,
			   size_t size_bytes, size_t alignment);
