/* Finds and reads the modules of the process, its executable and its libraries, for the stack
 * sampler's thread (see sampler.h). Once that thread runs, no other may call these functions.
 *
 * That thread never asks the dynamic loader, whose lock a fork() would leave held in the child. The
 * thread reads the kernel's list of mappings in /proc instead. A library may be unloaded at any
 * time, so the thread reads memory only in ways that cannot fault. util/base.h explains INTERNAL
 * and `word`. */
#pragma once

#include "common/rank_sections.h"
#include "interposer/util/base.h"

/* An executable or a library in memory. */
struct mapped_module {
	word start, end;    /* the range of addresses that its segments span */
	word bias;	    /* an address in memory, less the same address in the ELF file */
	word unwind_header; /* the address of .eh_frame_hdr, or 0 */
	uint32_t index;	    /* in rank_stacks.modules; RANK_NODE_UNKNOWN if that is full */
	/* A hash of the module's first bytes, and the batch in which the hash was last compared.
	 * The hash shows when something else has been loaded in the module's place. */
	uint64_t fingerprint;
	unsigned checked_in_batch;
};

/* Grows whenever a module is found to have been unloaded, so that caches can be dropped. */
extern INTERNAL unsigned mapped_modules_generation;

/* Allocates the cache of mapped_modules_read(), and returns false if it cannot. The modules that
 * are found later are listed in STACKS, the sampler's section of the file in which this rank keeps
 * its statistics. */
bool mapped_modules_start(struct rank_stacks *stacks);

/* Starts a batch: the samples that the thread handles when it wakes. In each batch, a known
 * module's fingerprint is checked once, before the module's first use. */
void mapped_modules_begin_batch(void);

/* Returns the module that holds ADDRESS, or NULL if none is found. The result is valid until the
 * next call of this function. After one search in vain, as for generated code, no new module is
 * looked for during a few batches. */
const struct mapped_module *mapped_modules_find(word address);

/* Reads the word at ADDRESS into VALUE, through a cache. Returns false if the memory cannot be
 * read, or lies in no module that mapped_modules_find() has found. */
bool mapped_modules_read(word address, word *value);
