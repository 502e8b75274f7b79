/* Text for a terminal, while it is being written. */
#pragma once

#include "reporter/util/format.h"

enum {
	TOP_ROWS = 5,
	COMMAND_WIDTH = 64,
	LOCATION_WIDTH = 48,
	UNLIMITED = 10000
};

#define ESTIMATES_NOTE "A time with ~ is estimated from a sample of the calls. Counts are exact."

struct text_buffer {
	GString *text;
	bool everything;
	GPtrArray *scraps;
	bool has_new_marks;
};

static inline struct text_buffer text_buffer_new(bool everything)
{
	return (struct text_buffer){g_string_new(NULL), everything,
				    g_ptr_array_new_with_free_func(g_free), false};
}

/* The caller frees the text. */
static inline char *text_buffer_finish(struct text_buffer *out)
{
	g_ptr_array_unref(out->scraps);
	return g_string_free(out->text, false);
}

/* Frees TEXT with the page, so that figures can be formatted where they are used. */
static inline const char *keep(struct text_buffer *out, char *text)
{
	g_ptr_array_add(out->scraps, text);
	return text;
}

#define say(out, ...) g_string_append_printf((out)->text, __VA_ARGS__)

static inline const char *seconds(struct text_buffer *out, double time_s)
{
	return keep(out, format_seconds(time_s));
}

static inline const char *marked_seconds(struct text_buffer *out, double time_s, bool is_estimated)
{
	out->has_new_marks |= is_estimated;
	return keep(out, g_strconcat(is_estimated ? "~" : "", seconds(out, time_s), NULL));
}

static inline void explain_marks(struct text_buffer *out)
{
	say(out, "%s", out->has_new_marks ? ESTIMATES_NOTE "\n" : "");
	out->has_new_marks = false;
}

static inline const char *percent(struct text_buffer *out, double share)
{
	return keep(out, format_percent(share));
}

static inline const char *counted(struct text_buffer *out, uint64_t count, const char *noun)
{
	return keep(out, format_count(count, noun));
}

static inline long width(const struct text_buffer *out, long usual)
{
	return out->everything ? UNLIMITED : usual;
}
