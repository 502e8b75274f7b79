/* The fields that the commands `mpi-profile list` and `mpi-profile site` can print, sort by and
 * export as JSON. `list` has a row for each past job, and `site` a row for each group of jobs, such
 * as one user's. docs/admin/site.md says what each field means. Each array ends with a column whose
 * name is NULL. */
#pragma once

#include "reporter/render/columns.h"

/* The columns for rows of struct past_job. */
extern const struct column job_columns[];

/* The columns for rows of struct group. */
extern const struct column group_columns[];
