/* What `sample` and `trace` add to a run, as the profile's JSON has it. */
#pragma once

#include <jansson.h>

#include "reporter/model/run.h"

/* An object with the run's fields for these. */
json_t *options_json(const struct run *run);
