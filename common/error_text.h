/* How code without GLib reports an error: a function that fails returns -1, and writes the reason
 * into a buffer that its caller provides. The buffer is never NULL, and means something only after
 * a failure. */
#pragma once

#include <stdarg.h>
#include <stdio.h>

/* The reason for a failure, ready to be shown to a person. */
struct error_text {
	char text[1024];
};

/* Formats the reason into ERROR as printf() does, truncating it if necessary. FORMAT may hold %m.
 * Always returns -1, so that a failing function can return the result. */
__attribute__((format(printf, 2, 3))) static inline int error_printf(struct error_text *error,
								     const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(error->text, sizeof(error->text), format, args);
	va_end(args);
	return -1;
}
