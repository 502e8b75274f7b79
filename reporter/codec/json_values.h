/* Small helpers for building JSON with Jansson, shared by everything that prints JSON. */
#pragma once

#include <jansson.h>
#include <math.h>

#include "reporter/analysis/past_job.h"

/* Jansson's flags for all our output. Escaping what is not ASCII keeps a terminal from acting on
 * control characters in users' text. */
#define JSON_STYLE (JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12))

/* Returns VALUE as a new JSON number, or JSON's null if VALUE is infinite or NAN. NAN is how we say
 * "unknown". */
static inline json_t *real_or_null(double value)
{
	return isfinite(value) ? json_real(value) : json_null();
}

/* Returns TEXT as a new JSON string, and frees TEXT with g_free(). Returns NULL if TEXT is NULL or
 * is not valid UTF-8. */
static inline json_t *json_string_take(char *text)
{
	json_t *string = json_string(text);

	g_free(text);
	return string;
}

/* Moves the members of the object MORE into OBJECT, frees MORE, and returns OBJECT. Where both have
 * a key, the value from MORE wins. */
static inline json_t *joined(json_t *object, json_t *more)
{
	json_object_update_new(object, more);
	return object;
}

/* Returns a new JSON array with a "name" and a "share" for each of SHARES. It stops after LIMIT
 * elements, or before the first whose name is NULL. */
static inline json_t *named_shares_json(const struct named_share shares[], unsigned limit)
{
	json_t *list = json_array();

	for (unsigned i = 0; i < limit && shares[i].name; i++)
		json_array_append_new(list, json_pack("{ss so}", "name", shares[i].name, "share",
						      real_or_null(shares[i].share)));
	return list;
}
