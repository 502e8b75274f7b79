#include "reporter/render/exports/json_stream.h"

#include "reporter/codec/json_values.h"

/* Writes a quote, TEXT and then AFTER. fprintf() would slow down the export of a large trace. */
static void put_quoted(FILE *to, const char *text, const char *after)
{
	fputc_unlocked('"', to);
	fputs_unlocked(text, to);
	fputs_unlocked(after, to);
}

/* Writes all that comes before a value: the comma, the space or newline, and the key. */
static void begin_item(struct json_stream *json, const char *key)
{
	if (json->needs_comma)
		fputs_unlocked(json->is_compact || json->needs_newline ? "," : ", ", json->to);
	if (json->needs_newline)
		fputc('\n', json->to);
	if (key)
		put_quoted(json->to, key, json->is_compact ? "\":" : "\": ");
	json->needs_comma = true;
	json->needs_newline = false;
}

void stream_open(struct json_stream *json, const char *key, char bracket)
{
	begin_item(json, key);
	fputc(bracket, json->to);
	json->closing[json->depth++] = bracket == '{' ? '}' : ']';
	json->needs_comma = false;
}

void stream_close_to(struct json_stream *json, unsigned depth)
{
	json->needs_comma |= json->depth > depth;
	while (json->depth > depth)
		fputc(json->closing[--json->depth], json->to);
	if (depth == 0)
		fputc('\n', json->to);
}

void stream_new_line(struct json_stream *json)
{
	json->needs_newline = true;
}

void stream_value(struct json_stream *json, const char *key, const json_t *value)
{
	begin_item(json, key);
	json_dumpf(value, json->to,
		   JSON_STYLE | JSON_ENCODE_ANY | (json->is_compact ? JSON_COMPACT : 0));
}

/* A trace has millions of strings, and hardly any needs escaping, so those bypass Jansson. */
void stream_text(struct json_stream *json, const char *key, const char *text)
{
	const char *c = text;

	while (g_ascii_isprint(*c) && *c != '"' && *c != '\\')
		c++;
	if (*c) {
		json_auto_t *string = json_string(text);

		stream_value(json, key, string);
	} else {
		begin_item(json, key);
		put_quoted(json->to, text, "\"");
	}
}

void stream_number(struct json_stream *json, const char *key, const char *format, ...)
{
	va_list args;

	begin_item(json, key);
	va_start(args, format);
	vfprintf(json->to, format, args);
	va_end(args);
}
