/* An operation on GArray that the oldest GLib we support, 2.56 of RHEL 8, does not have. */
#pragma once

#include <glib.h>

/* Returns a shallow copy of ARRAY, as g_array_copy() would. The copy has no clear function, and the
 * caller releases it. */
static inline GArray *array_copy(const GArray *array)
{
	GArray *copy = g_array_sized_new(FALSE, TRUE, g_array_get_element_size((GArray *)array),
					 array->len);

	return g_array_append_vals(copy, array->data, array->len);
}
