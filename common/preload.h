/* Taking our library out of an LD_PRELOAD value. */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "common/launch.h"

#define PRELOAD_SEPARATORS ": "

static inline bool preload_is_ours(const char *entry, size_t length)
{
	const char *slash = memrchr(entry, '/', length);
	const char *name = slash ? slash + 1 : entry;
	size_t name_length = length - (size_t)(name - entry);

	return name_length == strlen(LAUNCH_LIBRARY_NAME) &&
	       memcmp(name, LAUNCH_LIBRARY_NAME, name_length) == 0;
}

/* Works in place, and keeps the rest to the letter. */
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
