/* Reads the kernel's list of this process's mappings in /proc, without stdio, malloc or the dynamic
 * loader. The stack sampler's thread finds executables and libraries with it. */
#pragma once

#include "interposer/util/base.h"

/* Finds the file whose executable mapping holds ADDRESS. Returns the address at which the start of
 * that file is mapped, or 0 if there is no such file. As much of its name as fits is copied to
 * PATH, whose PATH_BYTES the caller must have zeroed. Only one thread may call it. */
word mappings_find_file(word address, char *path, size_t path_bytes);
