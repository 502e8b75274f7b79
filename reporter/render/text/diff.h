/* The output of `mpi-profile diff`, which compares two jobs, A and B: first their overall figures,
 * and then the MPI functions and call sites whose time has changed most. */
#pragma once

#include "reporter/analysis/comparison.h"

/* Returns the comparison as text for a terminal. NAMES are the two jobs as the user has named them.
 * SHOWS_ALL lists every function and call site. The caller frees the text. */
char *diff_text(const struct comparison *comparison, char *const names[SIDES], bool shows_all);

/* Returns the whole comparison as indented JSON, without a final newline. The caller frees it. */
char *diff_json(const struct comparison *comparison);
