/* Finds and reads the executable and the libraries of the process, for the stack sampler's thread
 * (see sampler.h), which alone may use this module once it runs.
 *
 * That thread never asks the dynamic loader, whose lock a fork() would leave held in the child. It
 * reads the kernel's list of mappings instead. A library may be unloaded at any time, so it reads
 * memory only in ways that cannot fault. */
#pragma once

#include "common/rank_sections.h"
#include "interposer/util/base.h"

/* An executable or a library in memory. */
struct mapped_module {
	word start, end;    /* the range of addresses that its segments span */
	word bias;	    /* an address in memory, less the same address in the ELF file */
	word unwind_header; /* the address of .eh_frame_hdr, or 0 */
	uint32_t index;	    /* among the modules of struct rank_stacks, or RANK_NODE_UNKNOWN */
	/* A hash of the module's first bytes, and the batch in which it was last compared. It shows
	 * when something else has been loaded in the module's place. */
	uint64_t fingerprint;
	unsigned checked_in_batch;
};

/* Grows whenever a module is found to have been unloaded, so that caches can be dropped. */
extern INTERNAL unsigned mapped_modules_generation;

/* Allocates the cache of mapped_modules_read(), and returns false if it cannot. The modules that
 * are found later are listed in STACKS, the sampler's section of the rank file. */
bool mapped_modules_start(struct rank_stacks *stacks);

/* Starts a batch of samples. In each batch, a known module is checked once, before its first
 * use. */
void mapped_modules_begin_batch(void);

/* Returns the module that holds ADDRESS, or NULL. The result is valid until the next call. After
 * one search in vain, as for generated code, no new module is looked for during a few batches. */
const struct mapped_module *mapped_modules_find(word address);

/* Reads the word at ADDRESS into VALUE, through a cache. Returns false if the memory cannot be
 * read, or lies in no module that mapped_modules_find() has found. */
bool mapped_modules_read(word address, word *value);
