/* The only way in which the interposer (this preloaded library) writes to a job's output. */
#pragma once

/* The usual OUTCOME for complain(). */
#define NOT_PROFILING "not profiling"

/* Writes "mpi-profile: OUTCOME: REASON" to standard error. Only the first call in a process writes
 * anything. No call writes once options_read() has found that the job is profiled only because that
 * is the cluster's default. The line is also dropped if it would take a file beyond `ulimit -f`,
 * which would kill the process. */
void complain(const char *outcome, const char *reason);
