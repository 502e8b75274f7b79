/* Parses the environment variable MPIP, in which users of the profiler mpiP give it options such as
 * "-c -k 3". We obey the variable too: our library in each rank acts on -k (the depth of call
 * stacks) and -o (start paused), and `mpi-profile show --mpip` on the options that shape the
 * report. */
#pragma once

#include <stdbool.h>
#include <string.h>

#define MPIP_VARIABLE "MPIP"
#define MPIP_SEPARATORS " \t\r\n,"	 /* the characters between two words */
#define MPIP_LETTERS_WITH_VALUE "fkmstx" /* the options that take a value */

/* A cursor over the options. To begin, set `rest` to the variable's text, which must not be NULL,
 * and all else to zero. */
struct mpip_option {
	char letter; /* of the current option */
	/* The option's value. It points into the text, so it ends at the next separator and not
	 * always at a NUL. It is "", never NULL, if the option takes no value or lacks one. */
	const char *value;
	const char *rest; /* the text that is still to be read */
};

/* Advances OPTION to the next option, or returns false if there is none. As with getopt(), "-ck 3"
 * means "-c -k3". Words that are neither options nor values are skipped. */
static inline bool mpip_next_option(struct mpip_option *option)
{
	const char *at = option->rest;
	bool is_in_word = option->letter != 0;

	while (!is_in_word || strchr(MPIP_SEPARATORS, *at)) {
		at += strspn(at, MPIP_SEPARATORS);
		if (!*at)
			return false;
		is_in_word = *at == '-';
		at += is_in_word ? 1 : strcspn(at, MPIP_SEPARATORS);
	}
	option->letter = *at++;
	option->value = "";
	if (strchr(MPIP_LETTERS_WITH_VALUE, option->letter)) {
		option->value = at + strspn(at, MPIP_SEPARATORS);
		at = option->value + strcspn(option->value, MPIP_SEPARATORS);
	}
	option->rest = at;
	return true;
}
