/* From an address to the module and offset that mean the same in every process. */
#pragma once

#include <stddef.h>

#include "interposer/base.h"

struct module_address {
	uint32_t module; /* its record in the arena; 0 if there is no module, or no room for it */
	uint64_t offset;
};

/* Adds the module's record if it is new, unless that would leave the arena less than SPARE_BYTES.
 * Call it without the arena's lock. */
struct module_address modules_locate(const void *address, size_t spare_bytes);
