/* The reporter's errors. Their messages are complete, and ready for the user. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define REPORTER_ERROR g_quark_from_static_string("mpi-profile")

enum reporter_error {
	REPORTER_ERROR_FAILED,
	REPORTER_ERROR_NO_PROFILE, /* nothing went wrong, but there is nothing to show */
	REPORTER_ERROR_NOT_YET,	   /* accounting lags */
	REPORTER_ERROR_BUSY,	   /* another process is doing the work */
	REPORTER_ERROR_DAMAGED,	   /* the file is wrong in itself, so trying again is no use */
};

/* All set ERROR and return false. The format may hold %m. */
G_GNUC_PRINTF(2, 3) bool fail(GError **error, const char *format, ...);
G_GNUC_PRINTF(2, 3) bool no_profile(GError **error, const char *format, ...);
G_GNUC_PRINTF(2, 3) bool not_yet(GError **error, const char *format, ...);
G_GNUC_PRINTF(2, 3) bool busy(GError **error, const char *format, ...);
G_GNUC_PRINTF(2, 3) bool damaged(GError **error, const char *format, ...);

static inline bool error_is(const GError *error, enum reporter_error code)
{
	return g_error_matches(error, REPORTER_ERROR, (int)code);
}
