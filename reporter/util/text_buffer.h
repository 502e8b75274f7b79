/* A buffer in which a report for a terminal is written.
 *
 * It also owns temporary strings, so that a number can be formatted right in the arguments of a
 * call, with nothing to free:
 *
 *	say(out, "%s took %s\n", counted(out, ranks, "rank"), seconds(out, time_s));
 *
 * Every const char * that is returned here stays valid until text_buffer_finish(). Some callers use
 * a buffer for such strings alone, and discard its text.
 *
 * --all is the option with which a user asks for a report in which nothing is shortened. */
#pragma once

#include <inttypes.h>
#include <math.h>

#include "reporter/util/format.h"

enum {
	TOP_ROWS = 5,	     /* the rows of a table without --all */
	COMMAND_WIDTH = 64,  /* the characters of a command line without --all */
	LOCATION_WIDTH = 48, /* the characters of a source location without --all */
	WRAP_WIDTH = 80,     /* the characters in a line of a paragraph */
	UNLIMITED = 10000    /* what --all raises a limit to */
};

/* The footnote for the times that marked_seconds() has marked. */
#define ESTIMATES_NOTE "A time with ~ is estimated from a sample of the calls. Counts are exact."

struct text_buffer {
	GString *text;		/* the report so far */
	bool shows_all;		/* --all was given, so nothing is to be shortened or left out */
	GPtrArray *temporaries; /* the strings that keep() has taken over */
	bool has_new_marks;	/* a time has been marked with ~ since the last footnote */
};

/* Returns an empty buffer, which must be released with text_buffer_finish(). */
static inline struct text_buffer text_buffer_new(bool shows_all)
{
	return (struct text_buffer){g_string_new(NULL), shows_all,
				    g_ptr_array_new_with_free_func(g_free), false};
}

/* Frees the temporary strings, and returns the text, which the caller frees with g_free(). */
static inline char *text_buffer_finish(struct text_buffer *out)
{
	g_ptr_array_unref(out->temporaries);
	return g_string_free(out->text, false);
}

/* Returns USUAL, a limit on rows or characters, or UNLIMITED if --all was given. */
static inline long text_limit(const struct text_buffer *out, long usual)
{
	return out->shows_all ? UNLIMITED : usual;
}

/* Makes TEXT, which is from g_malloc() or is NULL, a temporary string of the buffer, and returns
 * TEXT. */
static inline const char *keep(struct text_buffer *out, char *text)
{
	g_ptr_array_add(out->temporaries, text);
	return text;
}

/* Appends to the text, as printf() would print. */
#define say(out, ...) g_string_append_printf((out)->text, __VA_ARGS__)

/* Appends TEXT as a paragraph, broken into lines that each start with INDENT. */
static inline void say_wrapped(struct text_buffer *out, const char *indent, const char *text)
{
	say(out, "%s", keep(out, format_wrapped(text, indent, WRAP_WIDTH)));
}

/* Returns a temporary string that is formatted as by printf(). */
#define formatted(out, ...) keep(out, g_strdup_printf(__VA_ARGS__))

/* Returns an unsigned integer as a temporary string. */
#define decimal(out, number) formatted(out, "%" PRIu64, (uint64_t)(number))

/* Returns TEXT as a temporary string that is safe for a terminal: valid UTF-8, with '?' for each
 * character that is not printable. */
#define printable(out, text) keep(out, format_printable(text))

/* Returns a length of time as a temporary string, with a fitting unit: "12.3 ms", "1.50 s". */
#define seconds(out, time_s) keep(out, format_seconds(time_s))

/* Returns a size as a temporary string: "512 B", "1.50 MiB". */
#define byte_size(out, bytes) keep(out, format_bytes(bytes))

/* Does the same for a size that is a sum or a rate, and may be beyond any integer. NAN gives
 * "unknown". */
static inline const char *real_byte_size(struct text_buffer *out, double bytes)
{
	return isnan(bytes) ? "unknown" : byte_size(out, (uint64_t)MIN(bytes, 0x1p63));
}

/* Returns a fraction as a temporary string: 0.123 gives "12.3%", and NAN gives "unknown". */
#define percent(out, share) keep(out, format_percent(share))

/* Returns COUNT and NOUN as a temporary string, with an "s" for the plural: "2 ranks". */
#define counted(out, count, noun) keep(out, format_count(count, noun))

/* Returns FORMAT(VALUE, limit) as a temporary string, where the limit is USUAL without --all, and
 * UNLIMITED with it. FORMAT is a function that shortens its result, such as format_head(), which
 * keeps that many characters of a text, or format_ranks(), which keeps that many ranges of
 * ranks. */
#define shortened(out, format, value, usual) keep(out, format(value, text_limit(out, usual)))

/* Returns a length of time as a temporary string, with "~" before it if IS_ESTIMATED, which means
 * that only some of the calls were timed. The caller must later call explain_marks(). */
static inline const char *marked_seconds(struct text_buffer *out, double time_s, bool is_estimated)
{
	out->has_new_marks |= is_estimated;
	return formatted(out, "%s%s", is_estimated ? "~" : "", seconds(out, time_s));
}

/* Appends ESTIMATES_NOTE if a time has been marked with "~" since the note was last appended. */
static inline void explain_marks(struct text_buffer *out)
{
	say(out, "%s", out->has_new_marks ? ESTIMATES_NOTE "\n" : "");
	out->has_new_marks = false;
}
