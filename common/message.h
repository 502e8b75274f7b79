/* The error convention of code that has no GLib: -1, and a message that the caller owns. */
#pragma once

#include <stdarg.h>
#include <stdio.h>

struct message {
	char text[1024];
};

/* Fills in MESSAGE and returns -1. */
__attribute__((format(printf, 2, 3))) static inline int message_fail(struct message *message,
								     const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(message->text, sizeof(message->text), format, args);
	va_end(args);
	return -1;
}
