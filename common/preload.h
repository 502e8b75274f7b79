/* Finds the interposer, our library that wraps the MPI calls, in a value of LD_PRELOAD, and removes
 * the library for programs that must not inherit it. An entry is one path in that value. Nothing
 * here allocates memory, so the interposer itself can use these functions. */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "common/task_env.h"

/* The characters that the dynamic loader accepts between two entries. */
#define PRELOAD_SEPARATORS ": "

/* Returns whether the LENGTH bytes at ENTRY are a path whose file name is the interposer's. */
static inline bool preload_is_ours(const char *entry, size_t length)
{
	const char *slash = memrchr(entry, '/', length);
	const char *name = slash ? slash + 1 : entry;
	size_t name_length = length - (size_t)(name - entry);

	return name_length == strlen(TASK_ENV_LIBRARY_NAME) &&
	       memcmp(name, TASK_ENV_LIBRARY_NAME, name_length) == 0;
}

/* Removes each entry that names the interposer from PRELOAD, in place. The other entries keep their
 * order and the separators between them. If no entry is left, PRELOAD is "". */
static inline void preload_strip(char *preload)
{
	const char *entry = preload;
	char *end = preload;

	/* Each entry that stays takes along the separator that stood before it. */
	for (char separator = ':'; *entry;) {
		size_t length = strcspn(entry, PRELOAD_SEPARATORS);
		char next_separator = entry[length];

		if (!preload_is_ours(entry, length)) {
			if (end != preload)
				*end++ = separator;
			memmove(end, entry, length);
			end += length;
		}
		separator = next_separator;
		entry += length + (separator != '\0');
	}
	*end = '\0';
}
