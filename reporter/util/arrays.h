/* Helpers for GLib's arrays: making, copying, walking and sorting them. */
#pragma once

#include <glib.h>
#include <string.h>

/* Makes an empty GArray of TYPE. Elements that are added by growing it are zero. */
#define array_new(type) g_array_new(FALSE, TRUE, sizeof(type))

/* Makes a GArray of COUNT elements of TYPE, which are all zero. */
#define array_of_zeros(type, count) g_array_set_size(array_new(type), (unsigned)(count))

/* NOLINTBEGIN(bugprone-macro-parentheses): TYPE and ITEM form a declaration. */

/* Starts a loop in which ITEM, a pointer to TYPE, points to each element of the GArray ARRAY in
 * turn. The body must not add elements to the array or remove any. */
#define array_for_each(type, item, array)                                                          \
	for (type *item = (type *)(array)->data;                                                   \
	     item && item < (type *)(array)->data + (array)->len; item++)

/* Starts a loop in which ITEM, a pointer to TYPE, is each pointer of the GPtrArray ARRAY in turn.
 * The body must not add pointers to the array or remove any. */
#define pointers_for_each(type, item, array)                                                       \
	for (type **item##_at = (type **)(array)->pdata, *item;                                    \
	     item##_at && item##_at < (type **)(array)->pdata + (array)->len &&                    \
	     (item = *item##_at, TRUE);                                                            \
	     item##_at++)

/* NOLINTEND(bugprone-macro-parentheses) */

/* Returns a shallow copy of ARRAY, as g_array_copy() would in a GLib newer than RHEL 8's. The copy
 * has no clear function, and the caller releases it with g_array_unref(). */
static inline GArray *array_copy(const GArray *array)
{
	GArray *copy = g_array_sized_new(FALSE, TRUE, g_array_get_element_size((GArray *)array),
					 array->len);

	return g_array_append_vals(copy, array->data, array->len);
}

/* Gives -1, 0 or 1 as the number A is less than, equal to or greater than B, which is what a
 * comparison function returns. It evaluates each argument twice. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* Compares two doubles, for sorting them in ascending order. */
static inline int compare_doubles(const void *a, const void *b)
{
	return ORDER(*(const double *)a, *(const double *)b);
}

/* Does g_array_sort(), but spares an ARRAY that is in order already. */
static inline void array_sort(GArray *array, GCompareFunc compare)
{
	size_t size = g_array_get_element_size(array);

	for (unsigned i = 1; i < array->len; i++) {
		if (compare(array->data + (i - 1) * size, array->data + i * size) > 0) {
			g_array_sort(array, compare);
			return;
		}
	}
}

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
