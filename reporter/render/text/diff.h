/* The output of `diff`. The caller frees it. */
#pragma once

#include "reporter/analysis/comparison.h"

/* NAMES are the two jobs as the user has named them. */
char *diff_text(const struct comparison *comparison, char *const names[SIDES], bool everything);
char *diff_json(const struct comparison *comparison);
