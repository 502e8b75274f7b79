/* Defines the errors of the reporter, which is the program mpi-profile. They are GErrors. Each
 * message is complete, and can be shown to the user as it is. Some functions also pass on GLib's
 * own errors, which have other domains. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The GError domain of the codes below. */
#define REPORTER_ERROR g_quark_from_static_string("mpi-profile")

enum reporter_error {
	REPORTER_ERROR_FAILED,	   /* any failure that has no code of its own */
	REPORTER_ERROR_NO_PROFILE, /* nothing went wrong, but there is nothing to show */
	REPORTER_ERROR_NOT_YET,	   /* Slurm's accounting has not caught up with the job */
	REPORTER_ERROR_BUSY,	   /* another process is doing the work */
	REPORTER_ERROR_DAMAGED,	   /* the file is wrong in itself, so trying again is no use */
};

/* Each of these functions sets ERROR, unless that is NULL, to a formatted message, and returns
 * false, so that a caller can write `return fail(...)`. The format may hold %m. fail() uses the
 * code REPORTER_ERROR_FAILED, and each of the others the code that it is named after. */
G_GNUC_PRINTF(2, 3) bool fail(GError **error, const char *format, ...);
G_GNUC_PRINTF(2, 3) bool no_profile(GError **error, const char *format, ...);
G_GNUC_PRINTF(2, 3) bool not_yet(GError **error, const char *format, ...);
G_GNUC_PRINTF(2, 3) bool busy(GError **error, const char *format, ...);
G_GNUC_PRINTF(2, 3) bool damaged(GError **error, const char *format, ...);

/* Returns whether ERROR, which may be NULL, is an error of ours with that CODE. */
static inline bool error_is(const GError *error, enum reporter_error code)
{
	return g_error_matches(error, REPORTER_ERROR, (int)code);
}
