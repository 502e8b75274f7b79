/* The fields of `list` and `site`: docs/admin/site.md has their meanings. */
#pragma once

#include "reporter/render/columns.h"

extern const struct column job_columns[];   /* of struct past_job */
extern const struct column group_columns[]; /* of struct group */
