/* Prints an array of structs in the manner of sacct: the user picks the fields and the sort order,
 * and the output is aligned, delimited, CSV or JSON. The commands that print many jobs, such as
 * `mpi-profile list`, use this.
 *
 * A row is one struct, and ROWS is always a GArray of such structs. An array of struct column tells
 * where each value lies in a row. Text that comes from users is escaped in every form, so that it
 * cannot act on a terminal, add a field or become a spreadsheet's formula. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* The type of a row's member, and how it is shown. A member is a double unless its type says
 * otherwise. NAN or NULL means that the value is unknown. */
enum column_type {
	COLUMN_TEXT,	     /* a const char * */
	COLUMN_NAMED_SHARES, /* struct named_share[TOP_SHARES], shown as names joined by '+' */
	COLUMN_COUNT,	     /* a whole number */
	COLUMN_CORE_HOURS,   /* core-seconds, shown as core-hours */
	COLUMN_RATIO,	     /* shown with three decimals */
	COLUMN_SHARE,	     /* from 0 to 1; shown as a percentage in aligned output */
	COLUMN_TIME,	     /* Unix time, shown as a local date and time */
	COLUMN_SECONDS,	     /* a length of time that need not be whole seconds */
	COLUMN_FLAG,	     /* 1 or 0, shown as yes or no */
	COLUMN_DURATION,     /* seconds, shown as [D-]HH:MM:SS */
};

/* Describes one member of a row. An array of columns ends with an element whose name is NULL. */
struct column {
	const char *name; /* the heading, which users also give to --format and --sort */
	const char *key;  /* the key in JSON */
	enum column_type type;
	size_t offset; /* of the member in a row */
};

/* A column that the user has named in --format or --sort. sacct calls it a field. */
struct selected_column {
	const struct column *column;
	long width;	    /* to which text is cut in aligned output; 0 for no limit */
	bool is_descending; /* the direction of sorting */
};

enum columns_form {
	COLUMNS_ALIGNED,   /* for people */
	COLUMNS_PARSABLE,  /* a delimiter after each field, as with sacct -p */
	COLUMNS_PARSABLE2, /* a delimiter between the fields, as with sacct -P */
	COLUMNS_CSV,
};

/* How columns_print() lays the rows out. */
struct columns_style {
	enum columns_form form;
	const char *delimiter;	  /* for the two parsable forms */
	bool has_header;	  /* a line of headings comes first */
	const char *name_heading; /* replaces the heading of the column "Name", unless it is NULL */
};

/* Parses a LIST such as "JobID,-Lost,Program%20", in which '-' asks for descending order and '%'
 * gives a width. An item is a column's key, or its name or the start of its name, in any letter
 * case; the first column that starts so is taken. The item ALL stands for all COLUMNS. Returns a
 * new GArray of struct selected_column, which the caller unrefs, or NULL with ERROR set if an item
 * is unknown or LIST has no items. */
GArray *columns_select(const struct column columns[], const char *list, GError **error);

/* Returns the names of COLUMNS with commas between them, which the caller frees. */
char *columns_names(const struct column columns[]);

/* Sorts ROWS by FIELDS, a result of columns_select(), of which the first counts most. The sort is
 * stable, and unknown values come last in either direction. */
void columns_sort(GArray *rows, const GArray *fields);

/* Prints one line for each of the ROWS, with the FIELDS that columns_select() has returned. An
 * unknown value is empty, except that an unknown number reads "unknown" in the aligned form.
 * Without rows, the aligned form prints no headings either, while the others do. */
void columns_print(FILE *to, const GArray *rows, const GArray *fields,
		   const struct columns_style *style);

/* Returns a new JSON object with all the COLUMNS of ROW. An unknown value is null, or an empty
 * array for COLUMN_NAMED_SHARES. */
json_t *columns_row_json(const struct column columns[], const void *row);

/* Returns a new JSON array with an object for each of the first LIMIT of the ROWS. For all rows,
 * LIMIT is UINT_MAX, and not 0. */
json_t *columns_json(const struct column columns[], const GArray *rows, unsigned limit);
