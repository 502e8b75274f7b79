/* The only way in which the interposer writes to a job's output. */
#pragma once

/* The usual OUTCOME for complain(). */
#define NOT_PROFILING "not profiling"

/* Writes "mpi-profile: OUTCOME: REASON" to standard error. Only the first call in a process writes
 * anything, and none does in a job that is profiled only because that is the cluster's default. */
void complain(const char *outcome, const char *reason);
