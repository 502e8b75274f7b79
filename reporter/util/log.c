#include "reporter/util/log.h"

#include <stdio.h>
#include <syslog.h>

#include "reporter/util/error.h"
#include "reporter/util/format.h"

static bool detached;

void log_note(const char *format, ...)
{
	g_autofree char *text = NULL;
	g_autofree char *safe = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	safe = format_printable(text);
	if (detached)
		syslog(LOG_DAEMON | LOG_WARNING, "%s", safe);
	else
		fprintf(stderr, "mpi-profile: %s\n", safe);
}

void log_error(const GError *error)
{
	bool is_fault = !error_is(error, REPORTER_ERROR_NO_PROFILE);

	log_note("%s%s", is_fault ? "error: " : "", error->message);
}

void log_detach(void)
{
	detached = freopen("/dev/null", "w", stderr) != NULL;
}
