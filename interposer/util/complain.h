#pragma once

#define NOT_PROFILING "not profiling"

/* Says what happens and why on standard error, the first time that this process has anything to
 * say. A job that is profiled only by the site's default is told nothing. */
void complain(const char *outcome, const char *reason);
