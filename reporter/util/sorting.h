#pragma once

#include <glib.h>
#include <string.h>

/* For a function that compares: -1, 0 or 1. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* Sorts ARRAY, and leaves one of each set of equal elements, to which ADD has added the others. */
static inline void sort_and_join(GArray *array, GCompareFunc compare,
				 void (*add)(void *sum, const void *more))
{
	size_t size = g_array_get_element_size(array);
	unsigned kept = 0;

	g_array_sort(array, compare);
	for (unsigned i = 0; i < array->len; i++) {
		const char *element = array->data + i * size;

		if (kept && compare(array->data + (kept - 1) * size, element) == 0)
			add(array->data + (kept - 1) * size, element);
		else
			memmove(array->data + kept++ * size, element, size);
	}
	g_array_set_size(array, kept);
}
