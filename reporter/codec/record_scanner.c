#include "reporter/codec/record_scanner.h"

#include <math.h>

#include "reporter/codec/record_json.h"
#include "reporter/util/arrays.h"

enum {
	MAX_EXACT_DIGITS = 15, /* a double holds any integer of so many */
	MAX_TEXT_BYTES = 256,
};

/* A field of the type, or of one that is embedded in it. */
struct column {
	const struct field *field;
	size_t offset; /* in the whole record */
	char *start;   /* its key in quotes, and the colon */
	size_t start_length;
	const char *last_text; /* which the next record is likely to have too; NULL at first */
};

struct record_scanner {
	GArray *columns;
};

/* NOLINTNEXTLINE(misc-no-recursion): only as deep as the tables are nested */
static void add_columns(GArray *columns, const struct record_type *type, size_t offset)
{
	for (const struct field *field = type->fields; field < type->fields + type->field_count;
	     field++) {
		struct column column = {field, .offset = offset + field->offset};

		g_assert(!field->is_known);
		if (field->embedded)
			add_columns(columns, field->embedded, column.offset);
		if (!field->key)
			continue;
		column.start = g_strdup_printf("\"%s\":", field->key);
		column.start_length = strlen(column.start);
		g_array_append_val(columns, column);
	}
}

struct record_scanner *record_scanner_new(const struct record_type *type)
{
	struct record_scanner *scanner = g_new(struct record_scanner, 1);

	scanner->columns = array_new(struct column);
	add_columns(scanner->columns, type, 0);
	return scanner;
}

void record_scanner_free(struct record_scanner *scanner)
{
	array_for_each(struct column, column, scanner->columns)
		g_free(column->start);
	g_array_unref(scanner->columns);
	g_free(scanner);
}

/* Each of the following functions returns the end of the value at TEXT, or NULL. */

static const char *after_word(const char *text, const char *word)
{
	while (*word && *text == *word)
		text++, word++;
	return *word ? NULL : text;
}

/* Appends the digits to NUMBER, which may overflow. */
static const char *after_digits(const char *text, uint64_t *number)
{
	const char *end = text;

	for (; *end >= '0' && *end <= '9'; end++)
		*number = 10 * *number + (uint64_t)(*end - '0');
	return end > text ? end : NULL;
}

static const char *after_integer(const char *text, uint64_t max, uint64_t *number)
{
	const char *end = after_digits(text, number);

	return end && end - text <= MAX_EXACT_DIGITS && (text[0] != '0' || end == text + 1) &&
			       *number <= max
		       ? end
		       : NULL;
}

/* The quotient of two doubles that are exact is rounded just as strtod() would round. */
static const char *after_real(const char *text, double max, double *real)
{
	static const double powers[] = {1,    1e1,  1e2,  1e3,	1e4,  1e5,  1e6,  1e7,	1e8, 1e9,
					1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18};
	uint64_t digits = 0;
	const char *point = after_integer(text, UINT64_MAX, &digits);
	const char *end = point && *point == '.' ? after_digits(point + 1, &digits) : point;

	if (!end)
		return NULL;
	if (*end != 'e' && end - text < (long)G_N_ELEMENTS(powers) && digits < UINT64_C(1) << 53)
		*real = (double)digits / powers[end > point ? end - point - 1 : 0];
	else
		*real = g_ascii_strtod(text, (char **)&end);
	return *real <= max ? end : NULL;
}

static const char *after_text(struct column *column, const char *text, const char **member)
{
	const char *end =
		column->last_text && *text == '"' ? after_word(text + 1, column->last_text) : NULL;
	char copy[MAX_TEXT_BYTES];
	size_t length = 0;

	if (!end || *end != '"') {
		if (*text != '"')
			return NULL;
		for (end = text + 1; *end != '"'; end++) {
			if (!g_ascii_isprint(*end) || *end == '\\' || length + 1 == sizeof(copy))
				return NULL;
			copy[length++] = *end;
		}
		copy[length] = '\0';
		column->last_text = g_intern_string(copy);
	}
	*member = column->last_text;
	return end + 1;
}

static const char *after_value(struct column *column, const char *text, void *member)
{
	const struct field *field = column->field;
	uint64_t integer = 0;

	switch (field->type) {
	case FIELD_FLAG:
		*(bool *)member = *text == 't';
		return after_word(text, *text == 't' ? "true" : "false");
	case FIELD_TEXT:
		return after_text(column, text, member);
	case FIELD_REAL:
		if (!(field->flags & FIELD_INTEGRAL))
			return after_real(text, field->max ?: MAX_SECONDS, member);
		break;
	case FIELD_NUMBER:
	case FIELD_COUNT:
		break;
	default:
		return NULL;
	}
	text = after_integer(text, field_max_integer(field), &integer);
	if (field->type == FIELD_NUMBER)
		*(uint32_t *)member = (uint32_t)integer;
	else if (field->type == FIELD_COUNT)
		*(uint64_t *)member = integer;
	else
		*(double *)member = (double)integer;
	return text;
}

/* Returns whether the field may be without a value. */
static bool set_unknown(const struct field *field, void *member)
{
	if (field->flags & FIELD_NULL_IF_NAN)
		*(double *)member = NAN;
	return field->type == FIELD_CUSTOM ||
	       (field->flags & (FIELD_NULL_IF_NAN | FIELD_OPTIONAL | FIELD_NULLABLE));
}

size_t record_scanner_read(struct record_scanner *scanner, const char *text, size_t length,
			   void *record)
{
	const char *at = text;

	array_for_each(struct column, column, scanner->columns) {
		void *member = (char *)record + column->offset;
		bool is_present = *at == (at == text ? '{' : ',') &&
				  column->start_length < length - (size_t)(at - text) &&
				  memcmp(at + 1, column->start, column->start_length) == 0;

		if (column->field->type == FIELD_CUSTOM &&
		    (!is_present || at[1 + column->start_length] != 'n'))
			break;
		if (!is_present && !(column->field->flags & FIELD_OMIT_NULL))
			return 0;
		at += is_present ? 1 + column->start_length : 0;
		if (is_present && *at != 'n')
			at = after_value(column, at, member);
		else if (!set_unknown(column->field, member))
			return 0;
		else if (is_present)
			at = after_word(at, "null");
		if (!at)
			return 0;
	}
	return *at == '}' || *at == ',' ? (size_t)(at - text) : 0;
}

bool record_scanner_has_missed(const struct record_scanner *scanner, const json_t *others)
{
	if (!others)
		return false;
	array_for_each(const struct column, column, scanner->columns)
		if (column->field->type != FIELD_CUSTOM &&
		    json_object_get(others, column->field->key))
			return true;
	return false;
}
