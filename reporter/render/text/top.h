#pragma once

#include "reporter/model/profile.h"

/* One screen about the runs that are running NOW, with their rates since BEFORE, which may be NULL.
 * The caller frees it. */
char *top_render(const struct profile *now, const struct profile *before, bool everything);
