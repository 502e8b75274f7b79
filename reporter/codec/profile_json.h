/* The profile as JSON: docs/user/formats.md has the fields, and store/decode.h is the way back. */
#pragma once

#include <jansson.h>

#include "reporter/analysis/efficiency.h"

enum {
	PROFILE_FORMAT = 1
};

/* The caller frees the text, which has no final newline. */
char *json_render(const struct profile *profile, bool indented);

json_t *efficiency_json(struct time_sums sums);
