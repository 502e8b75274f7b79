/* The output of `diff --html`, which the template diff.html lays out. */
#pragma once

#include <stdio.h>

#include "reporter/analysis/comparison.h"

/* NAMES are the two jobs as the user has named them. */
void diff_page_print(FILE *to, const struct comparison *comparison, char *const names[SIDES]);
