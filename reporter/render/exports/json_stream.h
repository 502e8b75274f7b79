/* Writes JSON to a file piece by piece. It is for documents that are too large to build as one
 * Jansson tree, such as a trace or a year's jobs.
 *
 * The stream adds the commas, colons, quotes and closing brackets. The caller checks the file for
 * write errors. KEY is always a member's name inside an object, and NULL inside an array or at the
 * top level. KEY is written as it is, so it must need no escaping. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* The caller sets the first two members, and leaves the others zero. */
struct json_stream {
	FILE *to;
	bool is_compact;    /* no space follows a comma or a colon */
	bool needs_comma;   /* the open object or array already has an item */
	bool needs_newline; /* the next item is to start on a new line */
	unsigned depth;	    /* the number of objects and arrays that are open */
	char closing[8]; /* the closing bracket of each, outermost first; this limits the depth */
};

/* Begins an object if BRACKET is '{', or an array if it is '['. At most 8 may be open at once,
 * which is not checked. */
void stream_open(struct json_stream *json, const char *key, char bracket);

/* Closes the innermost objects and arrays until only DEPTH are open. A DEPTH of 0 ends the
 * document, and adds a final newline. */
void stream_close_to(struct json_stream *json, unsigned depth);

/* Makes the next item, if one follows, start on a new line. */
void stream_new_line(struct json_stream *json);

/* Writes VALUE, which may be of any type. The caller keeps its reference. */
void stream_value(struct json_stream *json, const char *key, const json_t *value);

/* Writes TEXT, which must be valid UTF-8, as a string. */
void stream_text(struct json_stream *json, const char *key, const char *text);

/* Writes a finite number, in the notation that the printf() FORMAT gives it. */
G_GNUC_PRINTF(3, 4)
void stream_number(struct json_stream *json, const char *key, const char *format, ...);
