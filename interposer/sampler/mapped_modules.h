/* The loaded code, as the sampler's thread sees it.
 *
 * That thread never asks the loader, whose lock a fork() would leave held in the child. It reads
 * the kernel's list of mappings, and reads memory only in ways that cannot fault. */
#pragma once

#include "common/rank_sections.h"
#include "interposer/util/base.h"

struct mapped_module {
	word start, end; /* of all its segments */
	word bias;
	word unwind_header; /* .eh_frame_hdr, or 0 */
	uint32_t index;	    /* in the annex, or RANK_CODE_UNKNOWN */
	/* To notice that something else has been loaded in its place. */
	uint64_t fingerprint;
	unsigned checked_in_batch;
};

/* Grows whenever some code is found to have gone. */
extern INTERNAL unsigned mapped_modules_generation;

bool mapped_modules_start(struct rank_stacks *stacks);

/* From here on, what is known of a module is checked again before its first use. */
void mapped_modules_begin_batch(void);

/* The executable or library that holds ADDRESS, or NULL. It is valid until the next call. */
const struct mapped_module *mapped_modules_find(word address);

/* Fails unless ADDRESS lies in code that has been found already. */
bool mapped_modules_read(word address, word *value);
