/* Values for the templates (template.h) that several pages need. Each function returns a new one.
 */
#pragma once

#include "reporter/codec/json_values.h"
#include "reporter/model/call_site.h"
#include "reporter/util/text_buffer.h"

enum {
	HTML_LOCATION_WIDTH = 120 /* the characters to which a location or function is cut */
};

/* Finishes OUT, and returns a list with an object for each of its lines, under the key "line".
 * Empty lines are left out, unless KEEPS_EMPTY. */
json_t *lines_json(struct text_buffer *out, bool keeps_empty);

/* Returns LOCATION as a string. */
json_t *location_json(const struct location *location);

/* Returns the values of tile.html for an EFFICIENCY, which may be NAN. A high one is called good
 * only if MAY_PRAISE, since a job can waste its CPUs without losing any time in MPI. */
json_t *rated_json(double efficiency, bool may_praise);

/* Appends VALUE to LIST, which takes it over. */
static inline void list_add(json_t *list, json_t *value)
{
	json_array_append_new(list, value);
}

/* Sets the member KEY of OBJECT to VALUE, which OBJECT takes over. */
static inline void put_value(json_t *object, const char *key, json_t *value)
{
	json_object_set_new(object, key, value);
}

/* Does the same for a NUMBER, which becomes null if it is NAN. */
static inline void put_number(json_t *object, const char *key, double number)
{
	put_value(object, key, real_or_null(number));
}

/* Does the same for TEXT, which must be valid UTF-8, or NULL for null. */
static inline void put_text(json_t *object, const char *key, const char *text)
{
	put_value(object, key, json_pack("s?", text));
}

static inline void put_flag(json_t *object, const char *key, bool flag)
{
	put_value(object, key, json_boolean(flag));
}

/* Adds an empty object to LIST, and returns it for the caller to fill in. */
static inline json_t *add_object(json_t *list)
{
	json_t *object = json_object();

	list_add(list, object);
	return object;
}

/* Adds an empty list to OBJECT under KEY, and returns it for the caller to fill in. */
static inline json_t *put_list(json_t *object, const char *key)
{
	json_t *list = json_array();

	put_value(object, key, list);
	return list;
}
