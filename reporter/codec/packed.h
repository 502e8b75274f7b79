/* Many rows of numbers as one string of a profile. As JSON arrays they would take ten times the
 * memory and time. It is base64 of each number's difference from the row before, in zigzag LEB128.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define packed_rows_new() g_array_new(false, false, sizeof(uint64_t))
#define packed_row(rows, width, index) (&g_array_index(rows, uint64_t, (size_t)(index) * (width)))

/* ROWS has WIDTH numbers for each row. */
char *packed_text(const GArray *rows, unsigned width);

/* NULL if TEXT is NULL or cut short. */
GArray *packed_parse(const char *text, unsigned width);
