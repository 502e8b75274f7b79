/* Parses a length of time as users write it in options and in the config. */
#pragma once

#include <stdbool.h>

/* Parses TEXT, a number with an optional unit such as "2.5", "40ms", "30 s", "10min" or "2h", into
 * SECONDS. A number without a unit is in seconds. Returns false if TEXT is no such time. */
bool duration_parse(const char *text, double *seconds);
