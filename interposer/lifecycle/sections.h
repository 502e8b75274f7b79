/* Sets up the sections of the rank file, the memory-mapped file of this rank's statistics. The
 * sections are the areas, behind the file's records, that the options `sample` and `trace` write
 * to. common/rank_sections.h has their format. */
#pragma once

#include "common/error_text.h"
#include "interposer/loading/abi.h"

/* Creates the rank file in DIRECTORY through arena_open(), with SIZE_BYTES for records, and with
 * the sections that the options ask for. The trace is smaller in a large WORLD, and the highest
 * ranks of a very large one get none. If only the sections find no room, the rank goes without
 * them, which is still a success; rank 0 then says so on standard error. Returns 0, or -1 with
 * ERROR set. */
int sections_open_arena(const char *directory, size_t size_bytes, struct membership world,
			struct error_text *error);

/* Prepares the stack sampler and starts the trace, if the file has their sections, and adds the
 * record that tells where the sections are. If the sampler cannot work, rank 0 says why on standard
 * error. This is called once, after threads_start(). LIBRARY is an address in the MPI. */
void sections_start(const void *library);
