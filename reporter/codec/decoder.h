/* Taking checked values from the JSON of a profile. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* Far beyond any real time, and far below the point where sums overflow. */
#define MAX_SECONDS 1e18

/* After the first bad field, the getters go on returning harmless values. */
struct decoder {
	const char *bad_field;
};

static inline void require(struct decoder *decoder, bool condition, const char *field)
{
	if (!condition && !decoder->bad_field)
		decoder->bad_field = field;
}

static inline bool is_absent(const json_t *value)
{
	return !value || json_is_null(value);
}

static inline uint64_t as_number(struct decoder *decoder, const json_t *value, const char *field,
				 json_int_t max)
{
	json_int_t number = json_integer_value(value);
	bool good = json_is_integer(value) && number >= 0 && number <= max;

	require(decoder, good, field);
	return good ? (uint64_t)number : 0;
}

static inline double as_seconds(struct decoder *decoder, const json_t *value, const char *field)
{
	double seconds = json_number_value(value);

	require(decoder, json_is_number(value) && seconds >= 0 && seconds <= MAX_SECONDS, field);
	return seconds;
}

static inline uint64_t get_u64(struct decoder *decoder, const json_t *object, const char *key)
{
	return as_number(decoder, json_object_get(object, key), key, INT64_MAX);
}

static inline uint32_t get_u31(struct decoder *decoder, const json_t *object, const char *key)
{
	return (uint32_t)as_number(decoder, json_object_get(object, key), key, INT32_MAX);
}

static inline double get_seconds(struct decoder *decoder, const json_t *object, const char *key)
{
	return as_seconds(decoder, json_object_get(object, key), key);
}

static inline bool has(const json_t *object, const char *key)
{
	return !is_absent(json_object_get(object, key));
}

static inline bool get_flag(const json_t *object, const char *key)
{
	return json_is_true(json_object_get(object, key));
}

static inline const char *get_optional_text(struct decoder *decoder, const json_t *object,
					    const char *key)
{
	const json_t *value = json_object_get(object, key);

	require(decoder, is_absent(value) || json_is_string(value), key);
	return g_intern_string(json_string_value(value));
}

static inline const char *get_text(struct decoder *decoder, const json_t *object, const char *key)
{
	const char *text = get_optional_text(decoder, object, key);

	require(decoder, text != NULL, key);
	return text ? text : "";
}

static inline json_t *get_list(struct decoder *decoder, const json_t *object, const char *key)
{
	json_t *list = json_object_get(object, key);

	require(decoder, json_is_array(list), key);
	return list;
}

/* Fields that came after the first profiles are 0 where they are missing. */
static inline uint32_t get_optional_u31(struct decoder *decoder, const json_t *object,
					const char *key)
{
	return has(object, key) ? get_u31(decoder, object, key) : 0;
}

static inline double get_optional_seconds(struct decoder *decoder, const json_t *object,
					  const char *key)
{
	return has(object, key) ? get_seconds(decoder, object, key) : 0;
}
