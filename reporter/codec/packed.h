/* Packs a table of integers into one string of the JSON in which a job's profile is stored, for
 * tables with so many rows that JSON arrays would take ten times the memory and time. Each number
 * is stored as its difference from the number above it, in zigzag LEB128 (a variable-length
 * encoding), and the resulting bytes as base64. The first row is stored as its difference from 0.
 *
 * In memory, a table is a GArray of uint64_t, row after row, with WIDTH numbers in each row. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "reporter/util/arrays.h"

/* These macros make an empty table, and give a pointer to the first number of the row INDEX. */
#define packed_rows_new() array_new(uint64_t)
#define packed_row(rows, width, index) (&g_array_index(rows, uint64_t, (size_t)(index) * (width)))

/* Returns the table ROWS as a packed string, which the caller frees with g_free(). An empty table
 * gives "". */
char *packed_text(const GArray *rows, unsigned width);

/* Returns a new table with the numbers of the packed string TEXT, which the caller unrefs. WIDTH
 * must be the one that TEXT was packed with. Returns NULL if TEXT is NULL, has a number that is too
 * long, or ends within a number or a row. */
GArray *packed_parse(const char *text, unsigned width);
