/* Sampled stacks as lines of "outer;inner microseconds", which flame graph tools read. */
#pragma once

#include <stdio.h>

#include "reporter/model/run.h"

/* RUN has stacks. */
void folded_print(FILE *to, const struct run *run);
