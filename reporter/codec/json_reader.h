/* Reads JSON piece by piece, so that a long array can be decoded one element at a time. As one tree
 * of Jansson's values, the ranks of a large run would take gigabytes. Jansson still parses the
 * values, unless the caller looks ahead and takes some itself. This only steps over the brackets,
 * commas and colons of the containers that the caller enters.
 *
 * After the first fault, every function does nothing, and returns false or NULL. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

struct json_reader {
	/* The caller sets these two, and leaves the rest zero. */
	json_load_callback_t read; /* fills a buffer as for json_load_callback() */
	void *data;

	bool has_failed;
	bool lacks_memory;
	char fault[JSON_ERROR_TEXT_LENGTH];
	unsigned newlines; /* how many have been read; after a fault, those before it */

	/* These are private. */
	char buffer[65536 + 1]; /* with room for a NUL */
	size_t at, length;
	bool is_at_end;
	bool is_first; /* the innermost container has had no item yet */
};

/* If the next value starts with BRACKET, which is '{' or '[', enters it and returns true. */
bool json_reader_enter(struct json_reader *reader, char bracket);

/* Steps to the next element of the array that was entered, or leaves the array and returns false.
 */
bool json_reader_next_element(struct json_reader *reader);

/* Steps to the value of the next member of the object that was entered, and returns its key, which
 * the caller frees with json_decref(). At the end, it leaves the object and returns NULL. */
json_t *json_reader_next_key(struct json_reader *reader);

/* Returns the whole next value, which the caller frees with json_decref(). */
json_t *json_reader_value(struct json_reader *reader);

/* Returns the text that comes next, without taking it, and sets LENGTH. A NUL follows it. Unless
 * the input ends sooner, it has at least 4 KiB. */
const char *json_reader_look_ahead(struct json_reader *reader, size_t *length);

/* Takes the first LENGTH bytes of that text, which must have no line break. They may reach into
 * an object up to the end of a member, and that object then counts as entered. */
void json_reader_skip(struct json_reader *reader, size_t length);

/* Returns whether the text has had no fault, and has nothing more but white space. */
bool json_reader_finish(struct json_reader *reader);
