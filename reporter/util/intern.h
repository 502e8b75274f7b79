#pragma once

#include <glib.h>

/* Any bytes as a string for the model: valid UTF-8, interned. */
static inline const char *intern_text(const char *bytes)
{
	g_autofree char *valid = g_utf8_make_valid(bytes, -1);

	return g_intern_string(valid);
}
