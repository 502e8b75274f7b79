/* The kernel's list of our mappings, read without stdio or malloc. */
#pragma once

#include "interposer/util/base.h"

/* Where the start of the file is mapped whose code holds ADDRESS, or 0. As much of its name as fits
 * goes to PATH, which is all zeros. */
word mappings_find_file(word address, char *path, size_t path_bytes);
