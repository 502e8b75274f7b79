/* Asks the dynamic loader about modules (the executable and the shared libraries) and their
 * symbols. A module is named by any address inside it. No function here loads a module, apart from
 * libdl.so.2 (see libdl.h). Only the handle of loader_open_at() keeps a module from being unloaded.
 * "Ours" means the interposer's, this preloaded library's. */
#pragma once

#include <limits.h>
#include <link.h>

#include "interposer/util/base.h"

/* An executable or a library. The pointers belong to the loader, and last while the module stays
 * loaded. */
struct loaded_module {
	struct dl_phdr_info info; /* the executable's name is empty */
	unsigned position;	  /* in the order of loading, from 0 */
};

/* Fills in MODULE with the module that holds ADDRESS. Returns false if there is none. */
bool loader_module_at(const void *address, struct loaded_module *module);

/* Returns the loaded segment of MODULE that holds ADDRESS, or NULL. */
const ElfW(Phdr) * loader_segment_at(const struct dl_phdr_info *module, uintptr_t address);

/* Returns whether ADDRESS is in the interposer itself. It takes no lock. */
bool loader_is_ours(const void *address);

/* Returns whether ADDRESS is in a module that the process started with, which is never unloaded. */
bool loader_is_permanent(const void *address);

/* Returns how many modules the process started with. They come first in the order of loading. The
 * count is 0 until loader_note_start() has run. */
unsigned loader_permanent_count(void);

/* Notes which modules the process has started with. It must be called before the program can load
 * any other. Later calls do nothing. */
void loader_note_start(void);

/* Returns a handle for dlsym() to the module that holds ADDRESS, or NULL if there is none. The
 * caller must close the handle with libdl()->close(). */
void *loader_open_at(const void *address);

/* Returns the definition of NAME that follows ours in the global scope (RTLD_NEXT), or NULL. */
void *loader_find_global(const char *name);

/* Looks for NAME in the module that holds ADDRESS, and in the libraries that this module depends
 * on. Returns NULL if there is no definition, or if the first is the interposer's own. */
void *loader_find_local(const char *name, const void *address);

/* Looks for NAME in each module that was loaded after the process started, and then in the global
 * scope. Returns NULL if no module but the interposer defines NAME. */
void *loader_find_anywhere(const char *name);

/* Returns the address of NAME as the module that holds ADDRESS sees it: from the global scope, or
 * else from that module's dependencies, or else NULL. NAME must not be a symbol that the interposer
 * exports. */
void *loader_find(const char *name, const void *address);
