#include "reporter/render/columns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reporter/analysis/past_job.h"
#include "reporter/codec/json_values.h"
#include "reporter/render/table.h"
#include "reporter/util/error.h"
#include "reporter/util/format.h"

#define field_at(fields, index) (&g_array_index(fields, struct selected_column, index))

enum {
	MIN_WIDTH = 4,	       /* one character and "..." */
	NAMES_WHEN_ALIGNED = 2 /* of a column of named shares */
};

static const void *row_at(const GArray *rows, unsigned index)
{
	return rows->data + (size_t)index * g_array_get_element_size((GArray *)rows);
}

static bool is_text(const struct column *column)
{
	return column->type == COLUMN_TEXT || column->type == COLUMN_NAMED_SHARES;
}

/* For a column of named shares, this is the first name, which lies at the same offset. */
static const char *text_in(const void *row, const struct column *column)
{
	return G_STRUCT_MEMBER(const char *, row, column->offset);
}

static double number_in(const void *row, const struct column *column)
{
	return G_STRUCT_MEMBER(double, row, column->offset);
}

/* As in sacct, the start of a name is enough. */
static const struct column *find_column(const struct column columns[], const char *name)
{
	const struct column *found = NULL;

	for (const struct column *column = columns; column->name && name[0]; column++) {
		if (g_ascii_strcasecmp(name, column->name) == 0 ||
		    g_ascii_strcasecmp(name, column->key) == 0)
			return column;
		if (!found && g_ascii_strncasecmp(name, column->name, strlen(name)) == 0)
			found = column;
	}
	return found;
}

char *columns_names(const struct column columns[])
{
	GString *names = g_string_new(NULL);

	for (const struct column *column = columns; column->name; column++)
		g_string_append_printf(names, "%s%s", names->len ? ", " : "", column->name);
	return g_string_free(names, false);
}

static void fail_unknown_field(const struct column columns[], const char *name, GError **error)
{
	g_autofree char *names = columns_names(columns);

	fail(error, "unknown field '%s'; the fields are %s", name, names);
}

GArray *columns_select(const struct column columns[], const char *list, GError **error)
{
	g_autoptr(GArray) fields = array_new(struct selected_column);
	g_auto(GStrv) words = g_strsplit_set(list, ", ", -1);

	for (char **word = words; *word; word++) {
		char *width = *word + (**word == '-' || **word == '+');
		const char *name = strsep(&width, "%");
		struct selected_column field = {find_column(columns, name), 0, **word == '-'};

		if (width)
			field.width = MAX(labs(strtol(width, NULL, 10)), MIN_WIDTH);
		if (field.column) {
			g_array_append_val(fields, field);
		} else if (g_ascii_strcasecmp(name, "all") == 0) {
			for (field.column = columns; field.column->name; field.column++)
				g_array_append_val(fields, field);
		} else if (name[0]) {
			fail_unknown_field(columns, name, error);
			return NULL;
		}
	}
	if (fields->len == 0)
		fail_unknown_field(columns, list, error);
	return fields->len ? g_steal_pointer(&fields) : NULL;
}

static bool is_unknown(const void *row, const struct column *column)
{
	return is_text(column) ? !text_in(row, column) : isnan(number_in(row, column));
}

static int compare_rows(const void *a, const void *b, void *data)
{
	const GArray *fields = data;

	for (unsigned i = 0; i < fields->len; i++) {
		const struct column *column = field_at(fields, i)->column;
		int order = is_unknown(a, column) - is_unknown(b, column);

		if (order)
			return order;
		if (is_unknown(a, column))
			continue;
		order = is_text(column) ? strverscmp(text_in(a, column), text_in(b, column))
					: ORDER(number_in(a, column), number_in(b, column));
		if (order)
			return field_at(fields, i)->is_descending ? -order : order;
	}
	return 0;
}

void columns_sort(GArray *rows, const GArray *fields)
{
	g_array_sort_with_data(rows, compare_rows, (GArray *)fields);
}

static char *join_names(const struct named_share shares[], int limit)
{
	g_autoptr(GString) names = g_string_new(NULL);

	for (int i = 0; i < limit && shares[i].name; i++)
		g_string_append_printf(names, "%s%s", i ? "+" : "", shares[i].name);
	return format_printable(names->str);
}

/* In output for scripts, numbers have fixed decimals and no unit, and unknown values are empty. */
static char *format_cell(const void *row, const struct column *column, bool for_people)
{
	double number = is_text(column) ? 0 : number_in(row, column);

	if (is_unknown(row, column))
		return g_strdup(for_people && !is_text(column) ? "unknown" : "");
	switch (column->type) {
	case COLUMN_TEXT:
		return format_printable(text_in(row, column));
	case COLUMN_NAMED_SHARES:
		return join_names(G_STRUCT_MEMBER_P(row, column->offset),
				  for_people ? NAMES_WHEN_ALIGNED : TOP_SHARES);
	case COLUMN_CORE_HOURS:
		return for_people ? format_hours(number / 3600)
				  : g_strdup_printf("%.6f", number / 3600);
	case COLUMN_SHARE:
		return for_people ? format_percent(number) : g_strdup_printf("%.3f", number);
	case COLUMN_TIME:
		return format_time(number);
	case COLUMN_SECONDS:
		return for_people ? format_seconds(number) : g_strdup_printf("%.3f", number);
	case COLUMN_FLAG:
		return g_strdup(number ? "yes" : "no");
	case COLUMN_DURATION:
		return format_duration(number);
	default:
		return g_strdup_printf("%.*f", column->type == COLUMN_RATIO ? 3 : 0, number);
	}
}

static const char *heading_of(const struct column *column, const struct columns_style *style)
{
	return style->name_heading && strcmp(column->name, "Name") == 0 ? style->name_heading
									: column->name;
}

static void print_aligned(FILE *to, const GArray *rows, const GArray *fields,
			  const struct columns_style *style)
{
	g_autoptr(GString) text = g_string_new(NULL);
	table_t *table;

	for (unsigned i = 0; i < fields->len; i++)
		g_string_append_printf(text, "%s%s%s", i ? "|" : "",
				       is_text(field_at(fields, i)->column) ? "<" : "",
				       heading_of(field_at(fields, i)->column, style));
	table = table_new(text->str);
	for (unsigned r = 0; r < rows->len; r++) {
		g_auto(GStrv) cells = g_new0(char *, fields->len + 1);

		for (unsigned i = 0; i < fields->len; i++) {
			const struct selected_column *field = field_at(fields, i);
			g_autofree char *cell = format_cell(row_at(rows, r), field->column, true);

			cells[i] = field->width && is_text(field->column)
					   ? format_head(cell, field->width)
					   : g_steal_pointer(&cell);
		}
		table_add_cells(table, (const char *const *)cells);
	}
	table_print(table, to, style->has_header);
}

/* A spreadsheet treats a cell that starts with one of =+-@ as a formula, even in quotes. An
 * apostrophe in front prevents this "CSV injection". */
static void print_csv_text(FILE *to, const char *text)
{
	const char *first = text + strspn(text, " ");

	fputs(*first && strchr("=+-@", *first) ? "\"'" : "\"", to);
	for (const char *c = text; *c; c++) {
		if (*c == '"')
			fputc('"', to);
		fputc(*c, to);
	}
	fputc('"', to);
}

static void print_cell(FILE *to, const char *cell, bool is_quoted, bool is_last,
		       const struct columns_style *style)
{
	const char *delimiter = style->form == COLUMNS_CSV ? "," : style->delimiter;

	if (style->form == COLUMNS_CSV && is_quoted) {
		print_csv_text(to, cell);
	} else {
		for (const char *c = cell; *c; c++) {
			if (strchr(delimiter, *c))
				fprintf(to, "\\x%02x", (unsigned char)*c);
			else
				fputc(*c, to);
		}
	}
	if (!is_last || style->form == COLUMNS_PARSABLE)
		fputs(delimiter, to);
	if (is_last)
		fputc('\n', to);
}

void columns_print(FILE *to, const GArray *rows, const GArray *fields,
		   const struct columns_style *style)
{
	if (style->form == COLUMNS_ALIGNED) {
		print_aligned(to, rows, fields, style);
		return;
	}
	for (unsigned i = 0; style->has_header && i < fields->len; i++)
		print_cell(to, heading_of(field_at(fields, i)->column, style), false,
			   i + 1 == fields->len, style);
	for (unsigned r = 0; r < rows->len; r++) {
		for (unsigned i = 0; i < fields->len; i++) {
			const struct column *column = field_at(fields, i)->column;
			g_autofree char *cell = format_cell(row_at(rows, r), column, false);

			print_cell(to, cell, is_text(column), i + 1 == fields->len, style);
		}
	}
}

static json_t *value_json(const void *row, const struct column *column)
{
	if (column->type == COLUMN_NAMED_SHARES)
		return named_shares_json(G_STRUCT_MEMBER_P(row, column->offset), TOP_SHARES);
	if (is_unknown(row, column))
		return json_null();
	switch (column->type) {
	case COLUMN_TEXT:
		return json_string(text_in(row, column));
	case COLUMN_CORE_HOURS:
		return json_real(number_in(row, column) / 3600);
	case COLUMN_FLAG:
		return json_boolean(number_in(row, column));
	case COLUMN_SECONDS:
	case COLUMN_RATIO:
	case COLUMN_SHARE:
		return json_real(number_in(row, column));
	default:
		return json_integer((json_int_t)number_in(row, column));
	}
}

json_t *columns_row_json(const struct column columns[], const void *row)
{
	json_t *object = json_object();

	for (const struct column *column = columns; column->name; column++)
		json_object_set_new(object, column->key, value_json(row, column));
	return object;
}

json_t *columns_json(const struct column columns[], const GArray *rows, unsigned limit)
{
	json_t *list = json_array();

	for (unsigned i = 0; i < MIN(rows->len, limit); i++)
		json_array_append_new(list, columns_row_json(columns, row_at(rows, i)));
	return list;
}
