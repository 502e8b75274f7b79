/* The fields that the commands `mpi-profile list` and `mpi-profile site` can print, sort by and
 * export as JSON. `list` has a row for each past job, and `site` a row for each group of jobs, such
 * as one user's. docs/admin/site.md says what each field means. Each array ends with a column whose
 * name is NULL. */
#pragma once

#include "reporter/render/columns.h"

/* The columns for rows of struct past_job. */
extern const struct column job_columns[];

/* Those of them that rows of struct brief_job have. */
extern const struct column brief_job_columns[];

/* The columns for rows of struct group. */
extern const struct column group_columns[];

/* The columns of `history`, of `nodes`, and of `top` without a job. Their rows are struct
 * history_entry, struct node_verdict and struct running_job. */
extern const struct column history_columns[], node_columns[], running_columns[];
