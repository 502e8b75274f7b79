/* The calls of a run, as the profile's JSON has them. */
#pragma once

#include <jansson.h>

#include "reporter/model/run.h"

/* Of a packed cell: its rank, count, nanoseconds and bytes. */
enum {
	PACKED_CELL_WIDTH = 4
};

json_t *location_json(const struct location *location);
json_t *call_json(const char *name, const struct location *location);
json_t *stack_json(const GArray *stack);
json_t *sizes_json(const struct sizes *sizes);
json_t *sites_json(const struct run *run);
json_t *functions_json(const struct run *run);
