#pragma once

#include <glib.h>

/* A new array with the elements of ARRAY. The GLib of RHEL 8 lacks g_array_copy(). */
static inline GArray *array_copy(const GArray *array)
{
	GArray *copy = g_array_sized_new(FALSE, TRUE, g_array_get_element_size((GArray *)array),
					 array->len);

	return g_array_append_vals(copy, array->data, array->len);
}
