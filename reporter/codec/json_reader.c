#include "reporter/codec/json_reader.h"

#include <glib.h>
#include <string.h>

enum {
	LOOK_AHEAD_BYTES = 4096
};

/* Keeps what has not been taken, and reads more after it. */
static void refill(struct json_reader *reader)
{
	size_t kept = reader->length - reader->at;
	size_t length;

	memmove(reader->buffer, reader->buffer + reader->at, kept);
	length = reader->read(reader->buffer + kept, sizeof(reader->buffer) - 1 - kept,
			      reader->data);
	reader->is_at_end = length == 0 || length == (size_t)-1;
	reader->length = kept + (reader->is_at_end ? 0 : length);
	reader->at = 0;
	reader->buffer[reader->length] = '\0';
}

/* Returns the next byte without taking it, or EOF. */
static int peek(struct json_reader *reader)
{
	if (reader->at == reader->length && !reader->is_at_end)
		refill(reader);
	return reader->at == reader->length ? EOF : (unsigned char)reader->buffer[reader->at];
}

static int peek_past_space(struct json_reader *reader)
{
	int next;

	while ((next = peek(reader)) == ' ' || next == '\n' || next == '\r' || next == '\t') {
		reader->newlines += next == '\n';
		reader->at++;
	}
	return next;
}

static bool take(struct json_reader *reader, char wanted)
{
	if (reader->has_failed || peek_past_space(reader) != wanted)
		return false;
	reader->at++;
	return true;
}

static bool note_fault(struct json_reader *reader, const char *fault)
{
	if (!reader->has_failed)
		g_strlcpy(reader->fault, fault, sizeof(reader->fault));
	reader->has_failed = true;
	return false;
}

/* Jansson reads ahead as far as it is let, so it gets nothing beyond a byte that may end the value.
 */
static size_t feed_jansson(void *buffer, size_t size, void *data)
{
	struct json_reader *reader = data;
	size_t length = 0;

	while (length < size && peek(reader) != EOF) {
		char byte = ((char *)buffer)[length++] = reader->buffer[reader->at++];

		reader->newlines += byte == '\n';
		if (byte == '"' || byte == '}' || byte == ']' || byte == ',' || byte == '\n')
			break;
	}
	return length;
}

/* A number or a word is ended by the byte after it, which must not be taken. */
static size_t feed_scalar(void *buffer, size_t size, void *data)
{
	struct json_reader *reader = data;
	int next = peek(reader);

	if (next == EOF || !(g_ascii_isalnum(next) || next == '+' || next == '-' || next == '.'))
		return 0;
	*(char *)buffer = reader->buffer[reader->at++];
	return 1;
}

json_t *json_reader_value(struct json_reader *reader)
{
	int first = reader->has_failed ? EOF : peek_past_space(reader);
	bool is_scalar = first != EOF && (g_ascii_isalnum(first) || first == '-');
	unsigned newlines = reader->newlines;
	json_error_t fault;
	json_t *value;

	if (reader->has_failed)
		return NULL;
	value = json_load_callback(is_scalar ? feed_scalar : feed_jansson, reader,
				   JSON_DECODE_ANY | (is_scalar ? 0 : JSON_DISABLE_EOF_CHECK),
				   &fault);
	if (!value) {
		note_fault(reader, fault.text);
		reader->lacks_memory = json_error_code(&fault) == json_error_out_of_memory;
		reader->newlines = newlines + (unsigned)MAX(fault.line - 1, 0);
	}
	return value;
}

bool json_reader_enter(struct json_reader *reader, char bracket)
{
	if (!take(reader, bracket))
		return false;
	reader->is_first = true;
	return true;
}

static bool next_item(struct json_reader *reader, char closing_bracket)
{
	bool is_first = reader->is_first;

	reader->is_first = false;
	if (reader->has_failed || take(reader, closing_bracket))
		return false;
	return is_first || take(reader, ',') ||
	       note_fault(reader, "',' or a closing bracket expected");
}

bool json_reader_next_element(struct json_reader *reader)
{
	return next_item(reader, ']');
}

json_t *json_reader_next_key(struct json_reader *reader)
{
	json_auto_t *key = next_item(reader, '}') ? json_reader_value(reader) : NULL;

	if (key && !(json_is_string(key) && take(reader, ':')))
		note_fault(reader, "a key and ':' expected");
	return reader->has_failed ? NULL : json_incref(key);
}

const char *json_reader_look_ahead(struct json_reader *reader, size_t *length)
{
	while (reader->length - reader->at < LOOK_AHEAD_BYTES && !reader->is_at_end)
		refill(reader);
	*length = reader->length - reader->at;
	return reader->buffer + reader->at;
}

void json_reader_skip(struct json_reader *reader, size_t length)
{
	reader->at += length;
}

bool json_reader_finish(struct json_reader *reader)
{
	return !reader->has_failed &&
	       (peek_past_space(reader) == EOF || note_fault(reader, "end of file expected"));
}
