/* Questions to the dynamic loader. None loads anything, or keeps anything from being unloaded. */
#pragma once

#include <limits.h>
#include <link.h>

#include "interposer/util/base.h"

/* An executable or a library. The pointers are the loader's, and last while it stays loaded. */
struct loaded_module {
	struct dl_phdr_info info; /* the executable's name is empty */
	unsigned position;	  /* in the order of loading */
};

bool loader_module_at(const void *address, struct loaded_module *module);

/* The segment of MODULE that holds ADDRESS, or NULL. */
const ElfW(Phdr) * loader_segment_at(const struct dl_phdr_info *module, uintptr_t address);

/* Whether ADDRESS is in the interposer itself. */
bool loader_is_ours(const void *address);

/* Whether ADDRESS is in a module that the process started with, and that is never unloaded. */
bool loader_is_permanent(const void *address);

/* How many modules the process started with. They come first in the order of loading. */
unsigned loader_permanent_count(void);

/* Must be called before the program can load anything, and may be called again. */
void loader_note_start(void);

/* A handle for dlsym() and dlclose() to the module that holds ADDRESS, or NULL. */
void *loader_open_at(const void *address);

/* These find a symbol other than our own, or return NULL. They look in the global scope; in the
 * module that holds ADDRESS and the libraries that it needs; in all that is loaded. */
void *loader_find_global(const char *name);
void *loader_find_local(const char *name, const void *address);
void *loader_find_anywhere(const char *name);

/* The symbol NAME as the module that holds ADDRESS sees it, or NULL. It must not be one of ours. */
void *loader_find(const char *name, const void *address);
