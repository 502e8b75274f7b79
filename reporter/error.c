#include "reporter/error.h"

static void set_error(GError **error, enum reporter_error code, const char *format, va_list args)
{
	g_autofree char *text = g_strdup_vprintf(format, args);

	g_set_error_literal(error, REPORTER_ERROR, (int)code, text);
}

bool fail(GError **error, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	set_error(error, REPORTER_ERROR_FAILED, format, args);
	va_end(args);
	return false;
}

bool no_profile(GError **error, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	set_error(error, REPORTER_ERROR_NO_PROFILE, format, args);
	va_end(args);
	return false;
}
