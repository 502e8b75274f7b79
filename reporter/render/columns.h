/* Rows of structs, printed by a table of columns. Users' text stays text in each form. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* What a row has at a column's offset: a string, three struct named_share, or else a double. */
enum column_type {
	COLUMN_TEXT,
	COLUMN_PORTIONS,
	COLUMN_COUNT,
	COLUMN_CORE_HOURS, /* the row has seconds */
	COLUMN_RATIO,
	COLUMN_SHARE,
	COLUMN_TIME,
	COLUMN_DURATION,
};

/* A table of them ends with one that has no name. */
struct column {
	const char *name;
	const char *key; /* in JSON */
	enum column_type type;
	size_t offset;
};

/* A column that the user has picked. */
struct selected_column {
	const struct column *column;
	long width; /* to which text is cut in aligned columns; 0 for none */
	bool is_falling;
};

enum columns_form {
	COLUMNS_ALIGNED,
	COLUMNS_PARSABLE,  /* as sacct -p */
	COLUMNS_PARSABLE2, /* as sacct -P */
	COLUMNS_CSV,
};

struct columns_style {
	enum columns_form form;
	const char *delimiter;
	bool has_header;
	const char *name_heading; /* unless NULL, it replaces that of the column "Name" */
};

/* From a list such as "JobID,-Lost,Program%20" to an array of struct selected_column. */
GArray *columns_select(const struct column columns[], const char *list, GError **error);

/* Stable. What is unknown comes last. */
void columns_sort(GArray *rows, const GArray *fields);

void columns_print(FILE *to, const GArray *rows, const GArray *fields,
		   const struct columns_style *style);

json_t *columns_row_json(const struct column columns[], const void *row);

/* The first LIMIT rows. */
json_t *columns_json(const struct column columns[], const GArray *rows, unsigned limit);
