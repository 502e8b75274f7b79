/* The fields of a job's profile, in JSON, that are derived from its measurements. They are the
 * efficiency, the findings (why the job lost time), the rank states (where unfinished ranks were),
 * and the totals for each function and for all messages.
 *
 * These fields are there for users' scripts. Nothing reads them back, since they are worked out
 * anew whenever a profile is read. A part, which is the profile of a single node, does not have
 * them. */
#pragma once

#include <jansson.h>

#include "reporter/analysis/budget.h"
#include "reporter/analysis/efficiency.h"

/* Sets the derived fields in OBJECT, which is the JSON of RUN, one MPI_COMM_WORLD of the job. RUN
 * must have been through run_sort(). */
void derived_set_for_run(json_t *object, const struct run *run);

/* Sets the derived fields of the job as a whole in OBJECT, which is the JSON of PROFILE. It does
 * not touch the runs. PROFILE must have been through profile_sort(). */
void derived_set_for_profile(json_t *object, const struct profile *profile);

/* Returns the efficiency metrics that follow from SUMS as a new JSON object. A metric that is
 * unknown is null. */
json_t *efficiency_json(struct time_sums sums);

/* Returns BUDGET as a new JSON object. */
json_t *budget_json(const struct budget *budget);
