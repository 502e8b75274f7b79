/* Matches a name against a list of patterns, such as the config's "vendor_solver,test_*". The
 * patterns are separated by commas and may have the shell's wildcards. Letter case is ignored. */
#pragma once

#include <fnmatch.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* The spellings of the two values of a switch. */
#define NAMES_FOR_ON "1,on,yes,true"
#define NAMES_FOR_OFF "0,off,no,false"

enum {
	NAME_LIST_BYTES = 8192, /* the room for a list in the config, with its NUL */
	NAME_BYTES = 256	/* the room for one pattern, with its NUL */
};

/* Returns whether some pattern in LIST matches the whole of NAME. The result is false if LIST is
 * empty, or if either argument is NULL. */
static inline bool name_list_has(const char *list, const char *name)
{
	while (list && name && *list) {
		size_t length = strcspn(list, ",");
		char pattern[NAME_BYTES];

		snprintf(pattern, sizeof(pattern), "%.*s", (int)length, list);
		if (fnmatch(pattern, name, FNM_CASEFOLD) == 0)
			return true;
		list += length + (list[length] == ',');
	}
	return false;
}
