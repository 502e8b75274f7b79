/* A table of text in aligned columns, laid out by libsmartcols. It never adapts to the terminal's
 * width, so it looks the same on a screen, in a file and in a mail. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct libscols_table table_t;

/* Returns an empty table, which table_finish() or table_print() frees. HEADINGS are separated by
 * '|', as in "<Function|Calls". A column is aligned right, unless its heading starts with '<'. */
table_t *table_new(const char *headings);

/* Adds a row. CELLS has a string for each column, which is copied; further strings are ignored. The
 * strings must be safe for a terminal, as format_printable() makes them. */
void table_add_cells(table_t *table, const char *const cells[]);

/* Adds a row whose cells are the arguments after TABLE. There must be one for each column. */
#define table_add_row(table, ...) table_add_cells(table, (const char *[]){__VA_ARGS__})

/* Returns the number of rows that have been added. */
size_t table_row_count(const table_t *table);

/* Appends a blank line and the table to TEXT, unless the table has no rows. Frees the table in
 * either case. */
void table_finish(table_t *table, GString *text);

/* Prints the table to the stream TO. A table without rows prints nothing, not even its headings.
 * Frees the table in either case. */
void table_print(table_t *table, FILE *to, bool has_headings);
