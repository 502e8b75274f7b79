/* The output of `mpi-profile diff`, which compares two jobs, A (BEFORE) and B (AFTER): first their
 * overall figures, and then the MPI functions and call sites whose time has changed most. A call
 * site is one MPI function as called from one source location. */
#pragma once

#include "reporter/analysis/comparison.h"

/* Returns the comparison as text for a terminal. NAMES are the two jobs as the user has named them.
 * SHOWS_ALL lists every function and call site. The caller frees the text with g_free(). */
char *diff_text(const struct comparison *comparison, char *const names[SIDES], bool shows_all);

/* Returns the whole comparison as indented JSON, without a final newline. The text is from Jansson,
 * so the caller frees it with free(). */
char *diff_json(const struct comparison *comparison);
