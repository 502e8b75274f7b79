/* The values that options.html shows. Each is null for a run without that option. */
#pragma once

#include <jansson.h>

#include "reporter/model/run.h"

json_t *job_options_samples(const struct run *run, bool everything);
json_t *job_options_trace(const struct run *run, bool everything);
