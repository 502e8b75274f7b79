/* What all our JSON has in common. */
#pragma once

#include <jansson.h>
#include <math.h>

#include "reporter/analysis/past_job.h"

/* Escapes keep a terminal from acting on users' text. */
#define JSON_STYLE (JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12))

static inline json_t *real_or_null(double value)
{
	return isfinite(value) ? json_real(value) : json_null();
}

/* Frees TEXT. */
static inline json_t *json_taking(char *text)
{
	json_t *string = json_string(text);

	g_free(text);
	return string;
}

static inline json_t *joined(json_t *object, json_t *more)
{
	json_object_update_new(object, more);
	return object;
}

static inline json_t *json_portions(const struct named_share portions[], unsigned limit)
{
	json_t *list = json_array();

	for (unsigned i = 0; i < limit && portions[i].name; i++)
		json_array_append_new(list, json_pack("{ss so}", "name", portions[i].name, "share",
						      real_or_null(portions[i].share)));
	return list;
}
