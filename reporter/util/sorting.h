/* Helpers for sorting arrays, and for adding up the elements that have the same key. */
#pragma once

#include <glib.h>
#include <string.h>

/* Gives -1, 0 or 1 as the number A is less than, equal to or greater than B, which is what a
 * comparison function returns. It evaluates each argument twice. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* Sorts ARRAY by COMPARE, and reduces each group of equal elements to its first. ADD is called to
 * add each further element of a group to the first. ARRAY must have no clear function. */
static inline void sort_and_sum(GArray *array, GCompareFunc compare,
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
