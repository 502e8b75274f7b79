/* The parts of the rank file that `sample` and `trace` write to. */
#pragma once

#include "common/message.h"
#include "interposer/loading/abi.h"

/* As arena_open(), with the annexes that the options ask for. If only those find no room, the
 * options are switched off. */
int sections_open_arena(const char *directory, size_t size_bytes, struct membership world,
			struct message *error);

/* Follows the first records. LIBRARY is the MPI. */
void sections_start(const void *library);
