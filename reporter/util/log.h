/* Prints messages of one line each on standard error, after "mpi-profile: ". Control characters
 * become '?', so that a user's text cannot act on the terminal or forge a line. */
#pragma once

#include <glib.h>

/* Prints a formatted message. The format may hold %m. */
G_GNUC_PRINTF(1, 2) void log_note(const char *format, ...);

/* Prints the message of ERROR, after "error: ". That word is left out for the code
 * REPORTER_ERROR_NO_PROFILE, which means only that there is nothing to show. */
void log_error(const GError *error);

/* Points standard error at /dev/null, which releases a parent that waits for our standard error to
 * be closed. Later messages go to syslog. */
void log_detach(void);
