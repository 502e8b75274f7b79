/* A traced run in Chrome's Trace Event Format, which Perfetto reads. */
#pragma once

#include <stdio.h>

#include "reporter/model/run.h"

struct selection {
	const GArray *ranks; /* their ranges, or NULL for all */
	double from_s, to_s;
};

/* Prints the calls that reach into the selection, and returns how many those are. RUN is sorted. */
uint64_t chrome_print(FILE *to, const struct run *run, struct selection selection);
