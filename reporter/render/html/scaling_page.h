/* The output of `scaling --html`, which the template scaling.html lays out. */
#pragma once

#include <stdio.h>

#include "reporter/analysis/speedup.h"

void scaling_page_print(FILE *to, const struct scaling *scaling);
