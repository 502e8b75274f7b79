#pragma once

#include "reporter/model/profile.h"

/* The report for a terminal. Its findings aside, it fits one screen, unless EVERYTHING asks for
 * every run, function and site. The caller frees it. */
char *report_render(const struct profile *profile, bool everything);
