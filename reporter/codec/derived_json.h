/* The fields of a profile's JSON that are derived from its measurements: the efficiency, the
 * findings, the rank states, and the totals for each function and for all messages.
 *
 * They are there for users' scripts. Nothing reads them back, since they are worked out anew
 * whenever a profile is read, and a node's part does not have them. */
#pragma once

#include <jansson.h>

#include "reporter/analysis/efficiency.h"

/* Sets the derived fields in OBJECT, which is the JSON of RUN. RUN must be sorted. */
void derived_set_for_run(json_t *object, const struct run *run);

/* Sets the derived fields in OBJECT, which is the JSON of PROFILE. PROFILE must be sorted. */
void derived_set_for_profile(json_t *object, const struct profile *profile);

/* Returns the efficiency metrics that follow from SUMS as a new JSON object. */
json_t *efficiency_json(struct time_sums sums);
