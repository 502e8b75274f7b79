#include "reporter/render/table.h"

#include <libsmartcols.h>
#include <stdlib.h>

table_t *table_new(const char *headings)
{
	g_auto(GStrv) names = g_strsplit(headings, "|", -1);
	table_t *table = scols_new_table();

	scols_table_set_termforce(table, SCOLS_TERMFORCE_NEVER);
	scols_table_set_column_separator(table, "  ");
	for (char **name = names; *name; name++) {
		bool left = **name == '<';

		scols_table_new_column(table, *name + left, 0, left ? 0 : SCOLS_FL_RIGHT);
	}
	return table;
}

void table_add_cells(table_t *table, const char *const cells[])
{
	struct libscols_line *line = scols_table_new_line(table, NULL);

	for (size_t i = 0; i < scols_table_get_ncols(table); i++)
		scols_line_set_data(line, i, cells[i]);
}

size_t table_row_count(const table_t *table)
{
	return scols_table_get_nlines(table);
}

void table_finish(table_t *table, GString *text)
{
	char *printed = NULL;

	if (table_row_count(table) && scols_print_table_to_string(table, &printed) == 0)
		g_string_append_printf(text, "\n%s\n", g_strchomp(printed));
	free(printed);
	scols_unref_table(table);
}

void table_print(table_t *table, FILE *to, bool has_headings)
{
	scols_table_set_stream(table, to);
	scols_table_enable_noheadings(table, !has_headings);
	if (table_row_count(table))
		scols_print_table(table);
	scols_unref_table(table);
}
