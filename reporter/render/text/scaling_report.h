/* The output of `mpi-profile scaling`. Both functions return a text that the caller frees. */
#pragma once

#include "reporter/analysis/speedup.h"

/* Returns the table of the jobs, what stops the scaling, and the size to use. */
char *scaling_text(const struct scaling *scaling);

/* Returns the same as JSON, without a final newline. docs/user/formats.md describes the keys. */
char *scaling_json(const struct scaling *scaling);
