/* Finds the job that `mpi-profile show` means if it is given none. */
#pragma once

#include <glib.h>

/* Returns the id of the job that we run in, or else of the caller's profiled job that has ended
 * last. The caller frees the id. Returns NULL with ERROR set on failure; the code is
 * REPORTER_ERROR_NO_PROFILE if the store has no job of the caller's. */
char *latest_job(GError **error);
