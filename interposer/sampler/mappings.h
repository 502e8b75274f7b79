/* Reads the kernel's list of this process's mappings, /proc/thread-self/maps, without stdio, malloc
 * or the dynamic loader. With that list, the thread that handles the option `sample` finds
 * executables and libraries. util/base.h explains `word`. */
#pragma once

#include "interposer/util/base.h"

/* Finds the file whose executable mapping holds ADDRESS. Returns the address at which the start of
 * that file is mapped, or 0 if there is no such file. On success, as much of the file's name as
 * fits is copied to PATH, whose PATH_BYTES the caller must have zeroed. The name may be one such as
 * "[vdso]". Only one thread may call this, because it has a static buffer. */
word mappings_find_file(word address, char *path, size_t path_bytes);
