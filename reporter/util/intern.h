/* Brings text from outside into the form that all strings in a profile have: valid UTF-8, and
 * interned by GLib, so that equal strings have equal pointers and none is ever freed. */
#pragma once

#include <glib.h>

/* Returns the interned copy of BYTES, which end with a NUL. Whatever is not valid UTF-8 is replaced
 * by U+FFFD. The result lasts as long as the process. */
static inline const char *intern_text(const char *bytes)
{
	g_autofree char *valid = g_utf8_make_valid(bytes, -1);

	return g_intern_string(valid);
}
