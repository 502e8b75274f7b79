#include "reporter/util/error.h"

#define DEFINE_FAILURE(name, code)                                                                 \
	bool name(GError **error, const char *format, ...)                                         \
	{                                                                                          \
		va_list args;                                                                      \
                                                                                                   \
		va_start(args, format);                                                            \
		set_error(error, code, format, args);                                              \
		va_end(args);                                                                      \
		return false;                                                                      \
	}

static void set_error(GError **error, enum reporter_error code, const char *format, va_list args)
{
	g_autofree char *text = g_strdup_vprintf(format, args);

	g_set_error_literal(error, REPORTER_ERROR, (int)code, text);
}

DEFINE_FAILURE(fail, REPORTER_ERROR_FAILED)
DEFINE_FAILURE(no_profile, REPORTER_ERROR_NO_PROFILE)
DEFINE_FAILURE(not_yet, REPORTER_ERROR_NOT_YET)
DEFINE_FAILURE(busy, REPORTER_ERROR_BUSY)
DEFINE_FAILURE(damaged, REPORTER_ERROR_DAMAGED)
