/* Records what the rank uses of its node while MPI is running (common/rank_usage.h). The rank file
 * must exist, and the callers must preserve errno. */
#pragma once

/* Takes the first reading, unless MPI has run before in this process. Call it from the thread that
 * has started MPI, just before the measured interval opens. LIBRARY is an address in the MPI. */
void usage_start(const void *library);

/* Takes the last reading. Call it just after the measured interval has closed, while MPI still has
 * its connections. */
void usage_end(void);
